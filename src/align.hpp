#pragma once

#include <concepts>
#include <type_traits>

namespace ferry {

/// The least multiple of `step` that is not below `value`. `step` need not be a power of two.
template <std::unsigned_integral T>
constexpr T align_up(T value, std::type_identity_t<T> step) {
  return (value + step - 1) / step * step;
}

}  // namespace ferry
