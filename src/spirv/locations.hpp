#pragma once

#include <ferry/shader/shader.hpp>

namespace ferry::spirv {

/// The lowest location below `limit` of which no vertex output or fragment input takes any part.
/// Where built-in variables take more than two locations, the limit is that much lower.
[[nodiscard]] std::optional<std::uint32_t> free_location(std::span<const Shader> stages,
                                                         std::uint32_t limit);

}  // namespace ferry::spirv
