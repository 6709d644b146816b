#pragma once

#include <ferry/vulkan/allocator.hpp>

#include <array>
#include <string_view>

#include "vulkan/device.hpp"

namespace ferry::vk {

/// One VkDeviceMemory for each buffer, in the best memory that has room.
class DefaultAllocator final : public Allocator {
 public:
  explicit DefaultAllocator(const Device& device) : device_(device) {}

  VkResult create(const VkBufferCreateInfo& info, MemoryUse use, Allocation& allocation) override;
  void destroy(const Allocation& allocation) override;
  /// What failed, after a create() that did.
  [[nodiscard]] std::string_view last_call() const { return last_call_; }

 private:
  VkResult allocate(const VkMemoryRequirements& needs, MemoryUse use, Allocation& allocation);
  VkResult allocate_in(std::uint32_t type, VkDeviceSize size, Allocation& allocation);

  const Device& device_;
  /// What this allocator holds in each heap.
  std::array<VkDeviceSize, VK_MAX_MEMORY_HEAPS> held_{};
  std::string_view last_call_;
};

}  // namespace ferry::vk
