#pragma once

#include "vulkan/device.hpp"

namespace ferry::vk {

/// Orders all accesses of the stages `before` with all of those `after`.
inline void barrier(const Device& device, VkCommandBuffer commands, VkPipelineStageFlags before,
                    VkPipelineStageFlags after) {
  const VkMemoryBarrier memory{
      .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  device.vkCmdPipelineBarrier(commands, before, after, 0, 1, &memory, 0, nullptr, 0, nullptr);
}

}  // namespace ferry::vk
