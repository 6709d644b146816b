#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "gpu/target.hpp"

namespace ferry::tool::gpu {

struct ShaderStage {
  VkShaderStageFlagBits stage = VK_SHADER_STAGE_VERTEX_BIT;
  std::span<const std::uint32_t> spirv;
  std::string entry = "main";
};

enum class Blend {
  none,
  alpha,  ///< Source over destination, from colour that is not premultiplied.
  add,
};

/// The viewport and scissor are dynamic. Depth and blend state apply if the target has them.
struct PipelineOptions {
  std::vector<ShaderStage> stages;
  VkPipelineLayout layout = VK_NULL_HANDLE;
  std::vector<VkVertexInputBindingDescription> bindings;
  std::vector<VkVertexInputAttributeDescription> attributes;
  VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
  VkCullModeFlags cull = VK_CULL_MODE_NONE;
  VkFrontFace front_face = VK_FRONT_FACE_COUNTER_CLOCKWISE;
  Blend blend = Blend::none;
  bool depth_test = true;
  bool depth_write = true;
  float depth_bias_slope = 0;
  /// If given, it stands in for vkCreateGraphicsPipelines, and supplies the stages and the layout.
  std::function<VkPipeline(const VkGraphicsPipelineCreateInfo&)> create = {};
};

/// A graphics pipeline for `target`, or any target with the same formats and sample count.
Owned<VkPipeline> make_pipeline(const Device& device, const Target& target,
                                const PipelineOptions& options);

}  // namespace ferry::tool::gpu
