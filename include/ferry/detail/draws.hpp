// What a draw() does in every API's recorder. Not public; see lane.hpp.
#pragma once

#include <ferry/detail/lane.hpp>

#include <array>
#include <span>

namespace ferry::detail {

template <class T>
Value erase(const T& value) {
  return {&host_type<T>, &value};
}

template <class... Values>
std::array<Value, sizeof...(Values)> erase_all(const Values&... values) {
  return {erase(values)...};
}

/// A friend of each API's Commands.
struct Draws {
  template <class Commands, class... Values>
  static void draw(Commands& commands, PackedMesh mesh, const Values&... values) {
    Lane& lane = *commands.lane_;
    if (lane.write<true>(values...)) [[likely]] {
      lane.merge(mesh);
    } else {
      draw_otherwise(commands, mesh, values...);
    }
  }

  template <class Commands, class Each, class... Values>
  static void draw_each(Commands& commands, PackedMesh mesh, const Each& each,
                        const Values&... values) {
    using T = std::remove_cvref_t<decltype(*std::data(each))>;
    static_assert(!is_sequence<T>, "ferry: give runtime arrays to draw(), one at a time");
    for (std::span<const T> rest(each); !rest.empty();) {
      draw(commands, mesh, rest.front(), values...);
      rest = rest.subspan(1);
      if (Lane& lane = *commands.lane_; lane.open_for == &signature<T, Values...>)
        rest = rest.subspan(lane.write_each(std::as_bytes(rest).data(), sizeof(T), rest.size()));
    }
  }

 private:
  // Out of line, so that the caller's loop has a single call to keep its registers from.
  template <class Commands, class... Values>
  FERRY_DETAIL_NOINLINE static void draw_otherwise(Commands& commands, PackedMesh mesh,
                                                   const Values&... values) {
    Lane& lane = *commands.lane_;
    if (!lane.write<false>(values...)) [[unlikely]] {
      commands.draw_checked(mesh, erase_all(values...), &signature<Values...>);
    } else if (lane.run != nullptr) {
      lane.merge(mesh);
    } else {
      commands.draw_written(mesh);
    }
  }
};

}  // namespace ferry::detail
