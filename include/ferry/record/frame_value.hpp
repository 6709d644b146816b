// Values that are written once, and that any number of a frame's draws then read.
#pragma once

#include <ferry/detail/draw_cursor.hpp>

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <type_traits>

namespace ferry {

class AnyCommands;
class AnyFrame;
template <class T>
class FrameValues;

/// A value that store() wrote, as an argument of draw(), dispatch() or prepare(). It serves all
/// recorders of that frame, on any threads, and all programs of the family or layout that it was
/// stored for. It owns nothing, and copies are the same value.
///
/// A call that is given an empty one, or one of another frame, fails with stale_handle.
template <class T>
class FrameValue {
 public:
  FrameValue() = default;

 private:
  friend class AnyCommands;
  friend class FrameValues<T>;

  FERRY_DETAIL_INLINE explicit FrameValue(const detail::StoredValue& stored) : stored_(stored) {}

  detail::StoredValue stored_;
};

/// The values that one call of store_each() wrote, in their order.
template <class T>
class FrameValues {
 public:
  FrameValues() = default;

  [[nodiscard]] std::size_t size() const { return size_; }
  /// Empty for an index past the end.
  [[nodiscard]] FERRY_DETAIL_INLINE FrameValue<T> operator[](std::size_t index) const {
    return FrameValue<T>({index < size_ ? first_.frame : 0, first_.place,
                          first_.copy + index * sizeof(T),
                          first_.index + static_cast<std::uint32_t>(index)});
  }

 private:
  friend class AnyCommands;
  friend class AnyFrame;

  FrameValues(const detail::StoredValue& first, std::size_t size) : first_(first), size_(size) {
    static_assert(!detail::is_sequence<T>, "ferry: give runtime arrays to store(), one at a time");
  }

  detail::StoredValue first_;
  std::size_t size_ = 0;
};

namespace detail {

template <class T>
inline constexpr bool is_frame_value = false;
template <class T>
inline constexpr bool is_frame_value<FrameValue<T>> = true;

/// The elements of a std::span, a std::vector or an array.
template <class Each>
using ElementOf = std::remove_cvref_t<decltype(*std::data(std::declval<const Each&>()))>;

constexpr HostType ferry_describe(Tag<StoredValue>) {
  return {.kind = HostType::Kind::stored, .size = sizeof(StoredValue), .name = "FrameValue"};
}

}  // namespace detail
}  // namespace ferry
