#include "wgpu/texture.hpp"

#include <algorithm>
#include <bit>

#include "wgpu/pipeline.hpp"

namespace ferry::tool::wgpu {
namespace {

constexpr std::string_view shrink_wgsl = R"(
@group(0) @binding(0) var above: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;
struct Corner { @builtin(position) position: vec4f, @location(0) uv: vec2f }
@vertex fn vertex(@builtin(vertex_index) index: u32) -> Corner {
  let uv = vec2f(f32(index & 1) * 2, f32(index & 2));
  return Corner(vec4f(2 * uv.x - 1, 1 - 2 * uv.y, 0, 1), uv);
}
@fragment fn fragment(in: Corner) -> @location(0) vec4f {
  return textureSampleLevel(above, bilinear, in.uv, 0);
})";

Owned<WGPUTextureView> view_of_level(WGPUTexture texture, std::uint32_t level) {
  const WGPUTextureViewDescriptor descriptor{
      .baseMipLevel = level, .mipLevelCount = 1, .arrayLayerCount = 1};
  return own(wgpuTextureCreateView(texture, &descriptor));
}

}  // namespace

Texture::Texture(const Device& device, const TextureOptions& options) {
  const WGPUTextureDescriptor descriptor{.usage = options.usage,
                                         .dimension = WGPUTextureDimension_2D,
                                         .size = {options.extent.width, options.extent.height, 1},
                                         .format = options.format,
                                         .mipLevelCount = options.levels,
                                         .sampleCount = options.samples};
  texture_ = own(wgpuDeviceCreateTexture(device.handle(), &descriptor));
  device.check();
  view_ = own(wgpuTextureCreateView(handle(), nullptr));
}

TextureLoader::TextureLoader(const Device& device)
    : device_(device),
      sampler_(make_sampler(
          device, {.magFilter = WGPUFilterMode_Linear, .minFilter = WGPUFilterMode_Linear})) {}

Texture TextureLoader::load(Extent extent, WGPUTextureFormat format,
                            std::span<const std::byte> texels) {
  const auto levels =
      static_cast<std::uint32_t>(std::bit_width(std::max(extent.width, extent.height)));
  Texture texture(device_, {.extent = extent,
                            .format = format,
                            .usage = WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopyDst |
                                     WGPUTextureUsage_RenderAttachment,
                            .levels = levels});
  const WGPUTexelCopyTextureInfo to{.texture = texture.handle(), .aspect = WGPUTextureAspect_All};
  const WGPUTexelCopyBufferLayout rows{0, static_cast<std::uint32_t>(texels.size() / extent.height),
                                       extent.height};
  const WGPUExtent3D size{extent.width, extent.height, 1};
  wgpuQueueWriteTexture(device_.queue(), &to, texels.data(), texels.size(), &rows, &size);
  const auto encoder = device_.encoder();
  for (std::uint32_t level = 1; level < levels; ++level) {
    shrink_into(encoder.get(), texture.handle(), level);
  }
  device_.submit(encoder.get());
  device_.wait();  // or a scene's staging copies would all be held at once
  return texture;
}

void TextureLoader::shrink_into(WGPUCommandEncoder encoder, WGPUTexture texture,
                                std::uint32_t level) {
  const WGPUTextureFormat format = wgpuTextureGetFormat(texture);
  Owned<WGPURenderPipeline>& pipeline = pipelines_[format];
  if (!pipeline) {
    pipeline =
        make_pipeline(device_, {.color = format}, {.module = device_.shader(shrink_wgsl).get()});
  }
  const auto above = view_of_level(texture, level - 1);
  const auto layout = own(wgpuRenderPipelineGetBindGroupLayout(pipeline.get(), 0));
  const auto group = make_group(
      device_, layout.get(),
      {{.binding = 0, .textureView = above.get()}, {.binding = 1, .sampler = sampler_.get()}});
  const auto drawn = view_of_level(texture, level);
  const WGPURenderPassColorAttachment color{.view = drawn.get(),
                                            .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                            .loadOp = WGPULoadOp_Clear,
                                            .storeOp = WGPUStoreOp_Store};
  const WGPURenderPassDescriptor descriptor{.colorAttachmentCount = 1, .colorAttachments = &color};
  const auto pass = own(wgpuCommandEncoderBeginRenderPass(encoder, &descriptor));
  wgpuRenderPassEncoderSetPipeline(pass.get(), pipeline.get());
  wgpuRenderPassEncoderSetBindGroup(pass.get(), 0, group.get(), 0, nullptr);
  wgpuRenderPassEncoderDraw(pass.get(), 3, 1, 0, 0);
  wgpuRenderPassEncoderEnd(pass.get());
}

Owned<WGPUSampler> make_sampler(const Device& device, WGPUSamplerDescriptor wanted) {
  wanted.maxAnisotropy = 1;
  auto sampler = own(wgpuDeviceCreateSampler(device.handle(), &wanted));
  device.check();
  return sampler;
}

}  // namespace ferry::tool::wgpu
