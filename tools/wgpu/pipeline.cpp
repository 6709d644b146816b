#include "wgpu/pipeline.hpp"

namespace ferry::tool::wgpu {

Owned<WGPURenderPipeline> make_pipeline(const Device& device, const TargetOptions& target,
                                        const PipelineOptions& options) {
  const WGPUVertexBufferLayout vertices{.stepMode = WGPUVertexStepMode_Vertex,
                                        .arrayStride = options.vertex_stride,
                                        .attributeCount = options.attributes.size(),
                                        .attributes = options.attributes.data()};
  const WGPUDepthStencilState depth{
      .format = depth_format,
      .depthWriteEnabled = options.depth_write ? WGPUOptionalBool_True : WGPUOptionalBool_False,
      .depthCompare = WGPUCompareFunction_LessEqual,
      .depthBiasSlopeScale = options.depth_bias_slope};
  const WGPUBlendState over{
      .color = {WGPUBlendOperation_Add, WGPUBlendFactor_SrcAlpha, WGPUBlendFactor_OneMinusSrcAlpha},
      .alpha = {WGPUBlendOperation_Add, WGPUBlendFactor_One, WGPUBlendFactor_OneMinusSrcAlpha}};
  const WGPUColorTargetState color{.format = target.color,
                                   .blend = options.blend ? &over : nullptr,
                                   .writeMask = WGPUColorWriteMask_All};
  const WGPUFragmentState fragment{
      .module = options.module,
      .entryPoint = {options.fragment, WGPU_STRLEN},
      .targetCount = target.color == WGPUTextureFormat_Undefined ? 0U : 1U,
      .targets = &color};
  const WGPURenderPipelineDescriptor descriptor{
      .layout = options.layout,
      .vertex = {.module = options.module,
                 .entryPoint = view_of(options.vertex),
                 .bufferCount = options.attributes.empty() ? 0U : 1U,
                 .buffers = &vertices},
      .primitive = {.topology = options.topology,
                    .frontFace = options.front_face,
                    .cullMode = options.cull},
      .depthStencil = target.depth == Depth::none ? nullptr : &depth,
      .multisample = {.count = target.samples, .mask = ~0U},
      .fragment = options.fragment != nullptr ? &fragment : nullptr};
  auto pipeline =
      own(options.create ? options.create(descriptor)
                         : wgpuDeviceCreateRenderPipeline(device.handle(), &descriptor));
  device.check();
  return pipeline;
}

Owned<WGPUPipelineLayout> make_layout(const Device& device,
                                      std::initializer_list<WGPUBindGroupLayout> groups) {
  const WGPUPipelineLayoutDescriptor descriptor{.bindGroupLayoutCount = groups.size(),
                                                .bindGroupLayouts = groups.begin()};
  auto layout = own(wgpuDeviceCreatePipelineLayout(device.handle(), &descriptor));
  device.check();
  return layout;
}

Owned<WGPUBindGroup> make_group(const Device& device, WGPUBindGroupLayout layout,
                                std::initializer_list<WGPUBindGroupEntry> entries) {
  const WGPUBindGroupDescriptor descriptor{
      .layout = layout, .entryCount = entries.size(), .entries = entries.begin()};
  auto group = own(wgpuDeviceCreateBindGroup(device.handle(), &descriptor));
  device.check();
  return group;
}

}  // namespace ferry::tool::wgpu
