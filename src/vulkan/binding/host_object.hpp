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
    default:
      return TexelBuffer{handle_as<VkBufferView>(first)};
  }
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
