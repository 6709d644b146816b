#include "bench/webgpu/rig.hpp"

#include <cstddef>

#include "wgpu/pipeline.hpp"

namespace ferry::tool::bench::on_webgpu {
namespace {

/// A shadow map can only be sampled, so it is read by drawing the bits of its depths.
constexpr std::string_view depth_bits_wgsl = R"(
@group(0) @binding(0) var map: texture_depth_2d;
@vertex fn vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
  return vec4f(f32(4 * (corner & 1)) - 1, f32(2 * (corner & 2)) - 1, 0, 1);
}
@fragment fn fragment(@builtin(position) at: vec4f) -> @location(0) vec4f {
  return unpack4x8unorm(bitcast<u32>(textureLoad(map, vec2u(at.xy), 0)));
}
)";

void read_depths(const wgpu::Device& device, const std::deque<wgpu::Target>& maps,
                 std::vector<std::uint8_t>& bytes) {
  const wgpu::Target bits(device, {.extent = maps.front().options().extent});
  const auto pipeline =
      wgpu::make_pipeline(device, bits.options(), {.module = device.shader(depth_bits_wgsl).get()});
  const auto layout = wgpu::own(wgpuRenderPipelineGetBindGroupLayout(pipeline.get(), 0));
  for (const wgpu::Target& map : maps) {
    const auto group = wgpu::make_group(device, layout.get(), {{.textureView = map.depth_view()}});
    const auto encoder = device.encoder();
    const auto pass = bits.begin(encoder.get());
    wgpuRenderPassEncoderSetPipeline(pass.get(), pipeline.get());
    wgpuRenderPassEncoderSetBindGroup(pass.get(), 0, group.get(), 0, nullptr);
    wgpuRenderPassEncoderDraw(pass.get(), 3, 1, 0, 0);
    wgpuRenderPassEncoderEnd(pass.get());
    device.submit(encoder.get());
    const std::vector<std::uint8_t> depths = bits.read_pixels();
    bytes.insert(bytes.end(), depths.begin(), depths.end());
  }
}

}  // namespace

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
  if (workload.kind == Kind::sparse || workload.kind == Kind::dispatches) {
    starter_.emplace(device, wgpu::TargetOptions{.extent = {1, 1}});
  }
  while (shadow_maps_.size() < workload.shadow_passes) {
    shadow_maps_.emplace_back(device, wgpu::TargetOptions{{shadow_map_side, shadow_map_side},
                                                          WGPUTextureFormat_Undefined,
                                                          wgpu::Depth::sampled});
  }
}

wgpu::Owned<WGPURenderPipeline> Rig::make_pipeline(WGPUPipelineLayout layout,
                                                   std::string_view wgsl) const {
  return make_pipeline(target_, layout, wgsl);
}

wgpu::Owned<WGPURenderPipeline> Rig::make_shadow_pipeline(WGPUPipelineLayout layout,
                                                          std::string_view wgsl) const {
  return make_pipeline(shadow_maps_.front(), layout, wgsl);
}

wgpu::Owned<WGPURenderPipeline> Rig::make_pipeline(const wgpu::Target& target,
                                                   WGPUPipelineLayout layout,
                                                   std::string_view wgsl) const {
  return wgpu::make_pipeline(device_, target.options(),
                             {.module = device_.shader(wgsl).get(),
                              .layout = layout,
                              .fragment = &target == &target_ ? "fragment" : nullptr,
                              .vertex_stride = sizeof(Vertex),
                              .attributes = {{.format = WGPUVertexFormat_Float32x3,
                                              .offset = offsetof(Vertex, position),
                                              .shaderLocation = 0},
                                             {.format = WGPUVertexFormat_Float32,
                                              .offset = offsetof(Vertex, brightness),
                                              .shaderLocation = 1}},
                              .cull = workload_.closed ? WGPUCullMode_Back : WGPUCullMode_None,
                              .depth_write = !workload_.layered});
}

void Rig::begin_frame(WGPUCommandEncoder encoder, const wgpu::Stopwatch& stopwatch) const {
  if (!starter_) return;
  wgpuRenderPassEncoderEnd(
      starter_->begin(encoder, {.stopwatch = &stopwatch, .stops_it = false}).get());
}

wgpu::Owned<WGPURenderPassEncoder> Rig::begin_pass(WGPUCommandEncoder encoder, std::uint32_t number,
                                                   const wgpu::Stopwatch* stopwatch) const {
  const bool first = number == 0 && !starter_;
  const bool last = number == workload_.shadow_passes;
  auto pass = (last ? target_ : shadow_maps_[number])
                  .begin(encoder, {{0, 0, 0, 1}, first || last ? stopwatch : nullptr, first, last});
  wgpuRenderPassEncoderSetVertexBuffer(pass.get(), 0, vertex_buffer(0), 0, WGPU_WHOLE_SIZE);
  wgpuRenderPassEncoderSetIndexBuffer(pass.get(), indices_.get(), WGPUIndexFormat_Uint32, 0,
                                      WGPU_WHOLE_SIZE);
  return pass;
}

std::vector<std::uint8_t> Rig::read_pixels() const {
  std::vector<std::uint8_t> pixels = target_.read_pixels();
  if (!shadow_maps_.empty()) read_depths(device_, shadow_maps_, pixels);
  return pixels;
}

}  // namespace ferry::tool::bench::on_webgpu
