// The host's own objects, as a recorder or a material binds them. One given to a recorder must stay
// alive from the call to bind() until that frame has finished; ferry forgets it with the recorder.
#pragma once

#include <vulkan/vulkan_core.h>

#include <variant>

namespace ferry::vk {

/// For a combined image sampler, a sampled image, a storage image or an input attachment.
struct Texture {
  VkImageView view = VK_NULL_HANDLE;
  /// Needed by a combined image sampler, and ignored by the others.
  VkSampler sampler = VK_NULL_HANDLE;
  /// If left undefined: GENERAL for a storage image, and SHADER_READ_ONLY_OPTIMAL for the others.
  VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
};

/// For a separate sampler.
struct Sampler {
  VkSampler sampler = VK_NULL_HANDLE;
};

/// For a storage or uniform block that was not declared to ferry.
struct Buffer {
  VkBuffer buffer = VK_NULL_HANDLE;
  /// A multiple of the device's offset alignment for that kind of block.
  VkDeviceSize offset = 0;
  /// At least the block's size, and for a storage block at most maxStorageBufferRange.
  VkDeviceSize size = VK_WHOLE_SIZE;
};

/// For a uniform or storage texel buffer.
struct TexelBuffer {
  VkBufferView view = VK_NULL_HANDLE;
};

/// For an acceleration structure of VK_KHR_acceleration_structure, which is a top-level one.
struct AccelerationStructure {
  VkAccelerationStructureKHR structure = VK_NULL_HANDLE;
};

using HostObject = std::variant<Texture, Sampler, Buffer, TexelBuffer, AccelerationStructure>;

}  // namespace ferry::vk
