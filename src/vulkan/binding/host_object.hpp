// The host's objects as descriptors, whose words are laid out as Vulkan's own structs are.
#pragma once

#include <ferry/vulkan/resources.hpp>

#include "vulkan/memory/buffer_memory.hpp"

namespace ferry::vk {

inline ErasedObject erase(const HostObject& object) {
  if (const auto* texture = std::get_if<Texture>(&object)) {
    return {object.index(),
            {erase_handle(texture->view), erase_handle(texture->sampler),
             static_cast<std::uint32_t>(texture->layout)}};
  }
  if (const auto* buffer = std::get_if<Buffer>(&object))
    return {object.index(), {erase_handle(buffer->buffer), buffer->offset, buffer->size}};
  if (const auto* sampler = std::get_if<Sampler>(&object))
    return {object.index(), {erase_handle(sampler->sampler)}};
  if (const auto* scene = std::get_if<AccelerationStructure>(&object))
    return {object.index(), {erase_handle(scene->structure)}};
  return {object.index(), {erase_handle(std::get_if<TexelBuffer>(&object)->view)}};
}

inline HostObject restore(const ErasedObject& object) {
  const auto& [first, second, third] = object.words;
  switch (object.alternative) {
    case HostObject(Texture{}).index():
      return Texture{handle_as<VkImageView>(first), handle_as<VkSampler>(second),
                     static_cast<VkImageLayout>(third)};
    case HostObject(Buffer{}).index():
      return Buffer{handle_as<VkBuffer>(first), second, third};
    case HostObject(Sampler{}).index():
      return Sampler{handle_as<VkSampler>(first)};
    case HostObject(AccelerationStructure{}).index():
      return AccelerationStructure{handle_as<VkAccelerationStructureKHR>(first)};
    default:
      return TexelBuffer{handle_as<VkBufferView>(first)};
  }
}

inline bool takes_texture(ResourceKind kind) {
  return kind == ResourceKind::combined_image_sampler || kind == ResourceKind::storage_image ||
         kind == ResourceKind::sampled_image || kind == ResourceKind::input_attachment;
}

/// Nothing unless the texture suits a resource of that kind; describe() then says why.
FERRY_DETAIL_INLINE std::optional<Descriptor> describe(const Texture& texture, ResourceKind kind) {
  const bool is_combined = kind == ResourceKind::combined_image_sampler;
  if (texture.view == VK_NULL_HANDLE ||
      (is_combined ? texture.sampler == VK_NULL_HANDLE : !takes_texture(kind)))
    return std::nullopt;
  VkImageLayout layout = texture.layout;
  if (layout == VK_IMAGE_LAYOUT_UNDEFINED) {
    layout = kind == ResourceKind::storage_image ? VK_IMAGE_LAYOUT_GENERAL
                                                 : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
  }
  return Descriptor{{is_combined ? erase_handle(texture.sampler) : 0, erase_handle(texture.view),
                     static_cast<std::uint32_t>(layout)}};
}

/// Checks that the host's object suits `resource`.
Result<Descriptor> describe(const ErasedObject& object, const Resource& resource,
                            const Limits& limits);

inline VkDescriptorImageInfo image_of(const Descriptor& descriptor) {
  const auto& [sampler, view, layout] = descriptor.words;
  return {handle_as<VkSampler>(sampler), handle_as<VkImageView>(view),
          static_cast<VkImageLayout>(static_cast<std::uint32_t>(layout))};
}

inline VkDescriptorBufferInfo range_of(const Descriptor& descriptor) {
  const auto& [buffer, offset, size] = descriptor.words;
  return {handle_as<VkBuffer>(buffer), offset, size};
}

}  // namespace ferry::vk
