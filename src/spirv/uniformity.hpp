#pragma once

#include <ferry/shader/shader.hpp>

#include "spirv/instruction.hpp"

namespace ferry::spirv {

/// Once draws become instances, a block is no longer the same for a whole draw. This says how one
/// stage may rely on that.
struct Uniformity {
  /// The textures and samplers that it picks from arrays, and that must then be marked nonuniform.
  std::vector<Id> unmarked_textures = {};
  /// Set if it does so in a way that no mark mends. It follows the words "the vertex stage".
  std::optional<std::string> obstacle = {};
};

/// For the block at `slot` in `shader`, which is one of `stages`. Unless `can_mark`, a texture that
/// needs a mark is an obstacle too.
[[nodiscard]] Uniformity find_uniformity(std::span<const Shader> stages, const Shader& shader,
                                         Slot slot, bool can_mark);

}  // namespace ferry::spirv
