#include "bench/webgpu/rig.hpp"

#include <cstddef>

#include "wgpu/pipeline.hpp"

namespace ferry::tool::bench::on_webgpu {

Rig::Rig(const wgpu::Device& device, const Workload& workload)
    : device_(device),
      workload_(workload),
      target_(device, {.extent = {picture_side, picture_side}, .depth = wgpu::Depth::test}),
      indices_(device.upload(WGPUBufferUsage_Index, std::as_bytes(std::span(workload.indices)))),
      sampler_(wgpu::make_sampler(device, {.addressModeU = WGPUAddressMode_Repeat,
                                           .addressModeV = WGPUAddressMode_Repeat})) {
  for (const std::vector<Vertex>& vertices : workload.vertex_buffers) {
    vertices_.push_back(device.upload(WGPUBufferUsage_Vertex, std::as_bytes(std::span(vertices))));
  }
  for (std::uint32_t index = 0; index < workload.textures; ++index) {
    const wgpu::Texture& texture = textures_.emplace_back(
        device,
        wgpu::TextureOptions{.extent = {2, 2},
                             .usage = WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopyDst});
    const std::array texels = chequer_of(index);
    const WGPUTexelCopyTextureInfo to{.texture = texture.handle()};
    const WGPUTexelCopyBufferLayout rows{.bytesPerRow = sizeof texels / 2, .rowsPerImage = 2};
    const WGPUExtent3D extent{2, 2, 1};
    wgpuQueueWriteTexture(device.queue(), &to, texels.data(), sizeof texels, &rows, &extent);
  }
}

wgpu::Owned<WGPURenderPipeline> Rig::make_pipeline(WGPUPipelineLayout layout,
                                                   std::string_view wgsl) const {
  return wgpu::make_pipeline(
      device_, target_.options(),
      {.module = device_.shader(wgsl).get(),
       .layout = layout,
       .vertex_stride = sizeof(Vertex),
       .attributes = {{WGPUVertexFormat_Float32x3, offsetof(Vertex, position), 0},
                      {WGPUVertexFormat_Float32, offsetof(Vertex, brightness), 1}},
       .cull = workload_.closed ? WGPUCullMode_Back : WGPUCullMode_None,
       .depth_write = !workload_.layered});
}

wgpu::Owned<WGPURenderPassEncoder> Rig::begin_pass(WGPUCommandEncoder encoder,
                                                   const wgpu::Stopwatch* stopwatch) const {
  auto pass = target_.begin(encoder, {{0, 0, 0, 1}, stopwatch});
  wgpuRenderPassEncoderSetVertexBuffer(pass.get(), 0, vertex_buffer(0), 0, WGPU_WHOLE_SIZE);
  wgpuRenderPassEncoderSetIndexBuffer(pass.get(), indices_.get(), WGPUIndexFormat_Uint32, 0,
                                      WGPU_WHOLE_SIZE);
  return pass;
}

}  // namespace ferry::tool::bench::on_webgpu
