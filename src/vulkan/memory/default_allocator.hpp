#pragma once

#include <ferry/vulkan/allocator.hpp>

#include <array>
#include <map>
#include <string_view>

#include "memory/slot_allocator.hpp"
#include "vulkan/device/device.hpp"

namespace ferry::vk {

/// Puts each buffer into the best memory that has room. The first ones, and all large ones, get a
/// VkDeviceMemory of their own. Further small ones share, since a device may allow only 4,096.
class DefaultAllocator final : public Allocator {
 public:
  DefaultAllocator(const Device& device, bool has_addresses)
      : device_(device), has_addresses_(has_addresses) {}

  VkResult create(const VkBufferCreateInfo& info, MemoryUse use, Allocation& allocation) override;
  void destroy(const Allocation& allocation) override;
  /// What failed, after a create() that did.
  [[nodiscard]] std::string_view last_call() const { return last_call_; }

 private:
  /// An Allocation's `user_data`.
  struct Origin {
    std::uint32_t type;
    /// The number of the memory that it shares, and the bytes that it takes there; else 0.
    std::uint64_t shared = 0;
    std::uint32_t size = 0;
  };

  VkResult allocate(const VkMemoryRequirements& needs, MemoryUse use, Allocation& allocation);
  VkResult allocate_in(std::uint32_t type, VkDeviceSize size, Allocation& allocation);
  VkResult share_in(std::uint32_t type, const VkMemoryRequirements& needs, Allocation& allocation);

  const Device& device_;
  /// Whether the buffers have device addresses.
  bool has_addresses_;
  /// What this allocator holds in each heap.
  std::array<VkDeviceSize, VK_MAX_MEMORY_HEAPS> held_{};
  std::uint32_t allocations_ = 0;
  std::map<std::uint64_t, Allocation> shared_;
  std::uint64_t last_shared_ = 0;
  /// For each type of memory.
  std::array<FreeRanges, VK_MAX_MEMORY_TYPES> free_;
  std::string_view last_call_;
};

}  // namespace ferry::vk
