#include "render/webgpu/assets.hpp"

#include <span>

namespace ferry::tool::render::on_webgpu {
namespace {

wgpu::Texture upload(wgpu::TextureLoader& loader, const scene::Image& image) {
  return loader.load({image.width, image.height},
                     image.srgb ? WGPUTextureFormat_RGBA8UnormSrgb : WGPUTextureFormat_RGBA8Unorm,
                     std::as_bytes(std::span(image.rgba)));
}

WGPUFilterMode to_webgpu(scene::Filter filter) {
  return filter == scene::Filter::nearest ? WGPUFilterMode_Nearest : WGPUFilterMode_Linear;
}

WGPUAddressMode to_webgpu(scene::Wrap wrap) {
  if (wrap == scene::Wrap::repeat) return WGPUAddressMode_Repeat;
  return wrap == scene::Wrap::mirror ? WGPUAddressMode_MirrorRepeat : WGPUAddressMode_ClampToEdge;
}

WGPUSamplerDescriptor to_webgpu(const scene::Sampler& sampler) {
  return {.addressModeU = to_webgpu(sampler.wrap_u),
          .addressModeV = to_webgpu(sampler.wrap_v),
          .magFilter = to_webgpu(sampler.magnify),
          .minFilter = to_webgpu(sampler.minify),
          .mipmapFilter = sampler.mipmap == scene::Filter::linear ? WGPUMipmapFilterMode_Linear
                                                                  : WGPUMipmapFilterMode_Nearest,
          // 0.25 keeps to the first level, yet still tells minification from magnification.
          .lodMaxClamp = sampler.mipmap ? 32 : 0.25F};
}

}  // namespace

Assets::Assets(const wgpu::Device& device, const scene::Scene& scene)
    : scene_(scene),
      vertices_(device.upload(WGPUBufferUsage_Vertex, std::as_bytes(std::span(scene.vertices)))),
      indices_(device.upload(WGPUBufferUsage_Index, std::as_bytes(std::span(scene.indices)))) {
  wgpu::TextureLoader loader(device);
  for (const scene::Image& image : scene.images) images_.push_back(upload(loader, image));
  images_.push_back(upload(loader, white_image()));
  for (const scene::Sampler& sampler : scene.samplers) {
    samplers_.push_back(wgpu::make_sampler(device, to_webgpu(sampler)));
  }
  samplers_.push_back(wgpu::make_sampler(device, to_webgpu(scene::Sampler{})));
}

}  // namespace ferry::tool::render::on_webgpu
