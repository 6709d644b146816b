#pragma once

#include <ferry/vulkan/program.hpp>

#include "gpu/pipeline.hpp"

namespace ferry::tool::host {

/// Its vertex stage, and its fragment stage if it has one.
inline std::vector<gpu::ShaderStage> stages_of(const vk::Program& program) {
  std::vector<gpu::ShaderStage> stages{{VK_SHADER_STAGE_VERTEX_BIT, program.spirv(Stage::vertex)}};
  if (const auto fragment = program.spirv(Stage::fragment); !fragment.empty()) {
    stages.push_back({VK_SHADER_STAGE_FRAGMENT_BIT, fragment});
  }
  return stages;
}

}  // namespace ferry::tool::host
