#include "render/assets.hpp"

#include <span>

namespace ferry::tool::render {
namespace {

template <class T>
gpu::Buffer upload(const gpu::Device& device, const std::vector<T>& data,
                   VkBufferUsageFlags usage) {
  const T filler{};  // Vulkan has no empty buffers
  const auto elements = data.empty() ? std::span(&filler, 1) : std::span(data);
  return gpu::Buffer::upload(device, std::as_bytes(elements), usage);
}

gpu::Image upload(const gpu::Device& device, const scene::Image& image) {
  return gpu::make_texture(device, {image.width, image.height},
                           image.srgb ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM,
                           std::as_bytes(std::span(image.rgba)));
}

VkFilter to_vulkan(scene::Filter filter) {
  return filter == scene::Filter::nearest ? VK_FILTER_NEAREST : VK_FILTER_LINEAR;
}

VkSamplerAddressMode to_vulkan(scene::Wrap wrap) {
  if (wrap == scene::Wrap::repeat) return VK_SAMPLER_ADDRESS_MODE_REPEAT;
  return wrap == scene::Wrap::mirror ? VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT
                                     : VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
}

gpu::SamplerOptions to_vulkan(const scene::Sampler& sampler) {
  return {.mag_filter = to_vulkan(sampler.magnify),
          .min_filter = to_vulkan(sampler.minify),
          .mipmap_mode = sampler.mipmap == scene::Filter::linear ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                                                                 : VK_SAMPLER_MIPMAP_MODE_NEAREST,
          .mipmaps = sampler.mipmap.has_value(),
          .wrap_u = to_vulkan(sampler.wrap_u),
          .wrap_v = to_vulkan(sampler.wrap_v)};
}

}  // namespace

Assets::Assets(const gpu::Device& device, const scene::Scene& scene)
    : scene_(scene),
      vertices_(upload(device, scene.vertices, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT)),
      indices_(upload(device, scene.indices, VK_BUFFER_USAGE_INDEX_BUFFER_BIT)) {
  for (const scene::Image& image : scene.images) images_.push_back(upload(device, image));
  images_.push_back(upload(device, white_image()));
  for (const scene::Sampler& sampler : scene.samplers) {
    samplers_.push_back(gpu::make_sampler(device, to_vulkan(sampler)));
  }
  samplers_.push_back(gpu::make_sampler(device));
}

vk::Texture Assets::texture(const std::optional<scene::Texture>& source) const {
  if (!source) return {images_.back().view(), samplers_.back().get()};
  return {images_[source->image].view(), samplers_[source->sampler].get()};
}

}  // namespace ferry::tool::render
