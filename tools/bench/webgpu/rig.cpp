#include "bench/webgpu/rig.hpp"

#include <cstddef>

#include "wgpu/pipeline.hpp"

namespace ferry::tool::bench::on_webgpu {

const std::string_view place_wgsl = R"(
struct Shaded {
  // The rows' pictures are compared bit for bit, across shaders.
  @builtin(position) @invariant position: vec4f,
  @location(0) color: vec4f,
}

@vertex fn vertex(@location(0) position: vec3f, @location(1) brightness: f32,
                  @builtin(instance_index) draw: u32) -> Shaded {
  let own = object(draw);
  let clip = camera().view_projection * (own.model * vec4f(position, 1));
  // The workload's camera has +Y downwards.
  return Shaded(clip * vec4f(1, -1, 1, 1), vec4f(own.color.rgb * brightness, own.color.a));
}

@fragment fn fragment(@location(0) color: vec4f) -> @location(0) vec4f { return color; }
)";

Rig::Rig(const wgpu::Device& device, const Workload& workload)
    : device_(device),
      workload_(workload),
      target_(device, {.extent = {picture_side, picture_side}, .depth = wgpu::Depth::test}),
      vertices_(device.upload(WGPUBufferUsage_Vertex, std::as_bytes(std::span(workload.vertices)))),
      indices_(device.upload(WGPUBufferUsage_Index, std::as_bytes(std::span(workload.indices)))) {}

wgpu::Owned<WGPURenderPipeline> Rig::make_pipeline(WGPUPipelineLayout layout,
                                                   std::string_view wgsl) const {
  return wgpu::make_pipeline(
      device_, target_.options(),
      {.module = device_.shader(wgsl).get(),
       .layout = layout,
       .vertex_stride = sizeof(Vertex),
       .attributes = {{WGPUVertexFormat_Float32x3, offsetof(Vertex, position), 0},
                      {WGPUVertexFormat_Float32, offsetof(Vertex, brightness), 1}},
       .cull = workload_.closed ? WGPUCullMode_Back : WGPUCullMode_None});
}

wgpu::Owned<WGPURenderPassEncoder> Rig::begin_pass(WGPUCommandEncoder encoder,
                                                   const wgpu::Stopwatch* stopwatch) const {
  auto pass = target_.begin(encoder, {{0, 0, 0, 1}, stopwatch});
  wgpuRenderPassEncoderSetVertexBuffer(pass.get(), 0, vertices_.get(), 0, WGPU_WHOLE_SIZE);
  wgpuRenderPassEncoderSetIndexBuffer(pass.get(), indices_.get(), WGPUIndexFormat_Uint32, 0,
                                      WGPU_WHOLE_SIZE);
  return pass;
}

}  // namespace ferry::tool::bench::on_webgpu
