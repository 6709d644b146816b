#pragma once

#include <cstdint>
#include <string_view>

namespace ferry {

/// The type of one number. `boolean` is C++'s one-byte bool: in a block, a shader's bool is a u32.
enum class Scalar : std::uint8_t { boolean, i8, u8, i16, u16, f16, i32, u32, f32, i64, u64, f64 };

/// Bytes that one value occupies.
constexpr std::uint32_t size_of(Scalar scalar) {
  if (scalar <= Scalar::u8) return 1;
  if (scalar <= Scalar::f16) return 2;
  return scalar <= Scalar::f32 ? 4 : 8;
}

/// The name that GLSL gives it, such as "uint" or "float16_t".
[[nodiscard]] std::string_view to_string(Scalar scalar);

}  // namespace ferry
