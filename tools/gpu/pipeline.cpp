#include "gpu/pipeline.hpp"

#include <array>

namespace ferry::tool::gpu {
namespace {

struct Stages {
  std::vector<Owned<VkShaderModule>> modules;
  std::vector<VkPipelineShaderStageCreateInfo> infos;
};

Stages make_stages(const Device& device, const std::vector<ShaderStage>& sources) {
  Stages stages;
  for (const ShaderStage& source : sources) {
    const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                        .codeSize = source.spirv.size_bytes(),
                                        .pCode = source.spirv.data()};
    stages.modules.push_back(FERRY_GPU_CREATE(ShaderModule, device.handle(), info));
    stages.infos.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                            .stage = source.stage,
                            .module = stages.modules.back().get(),
                            .pName = source.entry.c_str()});
  }
  return stages;
}

VkPipelineColorBlendAttachmentState blend_state(Blend blend) {
  const bool over = blend == Blend::alpha;
  const VkBlendFactor kept = over ? VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA : VK_BLEND_FACTOR_ONE;
  return {.blendEnable = blend == Blend::none ? VK_FALSE : VK_TRUE,
          .srcColorBlendFactor = over ? VK_BLEND_FACTOR_SRC_ALPHA : VK_BLEND_FACTOR_ONE,
          .dstColorBlendFactor = kept,
          .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
          .dstAlphaBlendFactor = kept,
          .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                            VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
}

VkPipelineRasterizationStateCreateInfo raster_state(const PipelineOptions& options) {
  const bool biased = options.depth_bias_slope != 0;
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
          .cullMode = options.cull,
          .frontFace = options.front_face,
          .depthBiasEnable = biased ? VK_TRUE : VK_FALSE,
          .depthBiasSlopeFactor = options.depth_bias_slope,
          .lineWidth = 1};
}

}  // namespace

Owned<VkPipeline> make_pipeline(const Device& device, const Target& target,
                                const PipelineOptions& options) {
  const Stages stages = make_stages(device, options.stages);
  const VkPipelineVertexInputStateCreateInfo input{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = static_cast<std::uint32_t>(options.bindings.size()),
      .pVertexBindingDescriptions = options.bindings.data(),
      .vertexAttributeDescriptionCount = static_cast<std::uint32_t>(options.attributes.size()),
      .pVertexAttributeDescriptions = options.attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = options.topology};
  const VkPipelineTessellationStateCreateInfo tessellation{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO, .patchControlPoints = 3};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
      .viewportCount = 1,
      .scissorCount = 1};
  const auto raster = raster_state(options);
  const VkPipelineMultisampleStateCreateInfo multisample{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = target.options().samples};
  const VkPipelineDepthStencilStateCreateInfo depth{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
      .depthTestEnable = options.depth_test ? VK_TRUE : VK_FALSE,
      .depthWriteEnable = options.depth_write ? VK_TRUE : VK_FALSE,
      .depthCompareOp = VK_COMPARE_OP_LESS_OR_EQUAL};
  const auto attachment = blend_state(options.blend);
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = target.options().color == VK_FORMAT_UNDEFINED ? 0U : 1U,
      .pAttachments = &attachment};
  const std::array states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
  const VkPipelineDynamicStateCreateInfo dynamic{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
      .dynamicStateCount = static_cast<std::uint32_t>(states.size()),
      .pDynamicStates = states.data()};
  const VkGraphicsPipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
      .stageCount = static_cast<std::uint32_t>(stages.infos.size()),
      .pStages = stages.infos.data(),
      .pVertexInputState = &input,
      .pInputAssemblyState = &assembly,
      .pTessellationState = &tessellation,
      .pViewportState = &viewport,
      .pRasterizationState = &raster,
      .pMultisampleState = &multisample,
      .pDepthStencilState = &depth,
      .pColorBlendState = &blend,
      .pDynamicState = &dynamic,
      .layout = options.layout,
      .renderPass = target.render_pass()};
  if (options.create) return {device.handle(), options.create(info), vkDestroyPipeline};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(vkCreateGraphicsPipelines(device.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
        "vkCreateGraphicsPipelines");
  return {device.handle(), pipeline, vkDestroyPipeline};
}

}  // namespace ferry::tool::gpu
