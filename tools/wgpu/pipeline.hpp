#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <vector>

#include "wgpu/target.hpp"

namespace ferry::tool::wgpu {

/// Depth and blend state apply if the target has them.
struct PipelineOptions {
  WGPUShaderModule module = nullptr;
  /// If null, WebGPU derives it from the shader.
  WGPUPipelineLayout layout = nullptr;
  const char* vertex = "vertex";
  /// Null for no such stage.
  const char* fragment = "fragment";
  /// Of the one vertex buffer, which there is if there are attributes.
  std::uint64_t vertex_stride = 0;
  std::vector<WGPUVertexAttribute> attributes = {};
  WGPUPrimitiveTopology topology = WGPUPrimitiveTopology_TriangleList;
  WGPUCullMode cull = WGPUCullMode_None;
  WGPUFrontFace front_face = WGPUFrontFace_CCW;
  /// Source over destination, from colour that is not premultiplied.
  bool blend = false;
  bool depth_write = true;
  float depth_bias_slope = 0;
  /// If given, it stands in for wgpuDeviceCreateRenderPipeline, and supplies the module and the
  /// layout.
  std::function<WGPURenderPipeline(const WGPURenderPipelineDescriptor&)> create = {};
};

/// A pipeline for any target with these formats and this sample count.
[[nodiscard]] Owned<WGPURenderPipeline> make_pipeline(const Device& device,
                                                      const TargetOptions& target,
                                                      const PipelineOptions& options);

[[nodiscard]] Owned<WGPUPipelineLayout> make_layout(
    const Device& device, std::initializer_list<WGPUBindGroupLayout> groups);

[[nodiscard]] Owned<WGPUBindGroup> make_group(const Device& device, WGPUBindGroupLayout layout,
                                              std::initializer_list<WGPUBindGroupEntry> entries);

}  // namespace ferry::tool::wgpu
