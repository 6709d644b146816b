// The sizes that reports show.
#pragma once

#include <cstdint>

#include <ferry/layout/shader_type.hpp>

namespace ferry::tool::shader {

/// As other reflection tools count: an array or a matrix takes all its strides, a struct ends with
/// its last member, and a runtime array takes nothing.
[[nodiscard]] std::uint64_t extent_of(const ShaderType& type);

/// The bytes of that which hold no number.
[[nodiscard]] std::uint64_t padding_in(const ShaderType& type);

/// The element of an array, or of an array of arrays; any other type itself.
[[nodiscard]] const ShaderType& innermost(const ShaderType& type);

}  // namespace ferry::tool::shader
