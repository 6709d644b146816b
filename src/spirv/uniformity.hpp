#pragma once

#include <ferry/shader/shader.hpp>

namespace ferry::spirv {

/// Once draws become instances, the block at `slot` is no longer the same for a whole draw. This
/// says how `shader`, one of `stages`, may rely on that, in words that follow "the vertex stage".
[[nodiscard]] std::optional<std::string> uniformity_obstacle(std::span<const Shader> stages,
                                                             const Shader& shader, Slot slot);

}  // namespace ferry::spirv
