#pragma once

#include <ferry/layout/shader_type.hpp>

#include <cstddef>
#include <span>
#include <string>

namespace ferry {

/// What a shader reads from `bytes`, a line for each member, with its offset:
///
///     0 vec3 tint = (1, 0.5, 0)
///    16 float weights[0] = 2
///
/// Matrices are shown column by column. Members that reach past the bytes are left out, which is
/// also how a runtime array ends. After 1,024 lines it says that there is more.
[[nodiscard]] std::string dump(const ShaderType& block, std::span<const std::byte> bytes);

}  // namespace ferry
