#pragma once

#include <ferry/shader/shader.hpp>

#include "spirv/entry_point.hpp"

namespace ferry::spirv {

/// How one stage reaches the textures and samplers at some slots.
struct TextureUses {
  /// Those that it reads. A texture and a sampler may share a slot.
  std::vector<const Variable*> variables;
  /// Each load, copy and call that takes one of the variables itself.
  std::vector<const Instruction*> instructions;
  /// Every pointer, parameter, image and sampler that may come from them.
  std::vector<Id> derived;
  /// Set if one goes where ferry can't follow it. It follows the words "the vertex stage".
  std::optional<std::string> obstacle;
};

[[nodiscard]] TextureUses find_texture_uses(const Shader& shader, std::span<const Slot> slots);

}  // namespace ferry::spirv
