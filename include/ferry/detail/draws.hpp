// What a draw() does in every API's recorder. Not public; see lane.hpp.
#pragma once

#include <ferry/detail/lane.hpp>

#include <array>

namespace ferry::detail {

template <class T>
Value erase(const T& value) {
  return {&host_type<T>, &value};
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

 private:
  // Out of line, so that the caller's loop has a single call to keep its registers from.
  template <class Commands, class... Values>
  FERRY_DETAIL_NOINLINE static void draw_otherwise(Commands& commands, PackedMesh mesh,
                                                   const Values&... values) {
    Lane& lane = *commands.lane_;
    if (!lane.write<false>(values...)) [[unlikely]] {
      const std::array<Value, sizeof...(Values)> erased{erase(values)...};
      commands.draw_checked(mesh, erased, &signature<Values...>);
    } else if (lane.run != nullptr) {
      lane.merge(mesh);
    } else {
      commands.draw_written(mesh);
    }
  }
};

}  // namespace ferry::detail
