// Takes ferry's memory from the host's Vulkan Memory Allocator, 3.1 or later. All of it is in this
// header, so it is compiled with the host's own VMA and settings, and the library needs neither.
#pragma once

#include <ferry/vulkan/allocator.hpp>

// If you keep VMA elsewhere, or configure it with macros, include it first.
#ifndef AMD_VULKAN_MEMORY_ALLOCATOR_H
#if __has_include(<vk_mem_alloc.h>)
#include <vk_mem_alloc.h>
#else
#include <vma/vk_mem_alloc.h>
#endif
#endif

namespace ferry::vk {

/// For Options::allocator. It, and the VmaAllocator, must outlive the context and all that was made
/// from it. VMA is called from whichever thread needs a page, so if you record on several, do not
/// create it with VMA_ALLOCATOR_CREATE_EXTERNALLY_SYNCHRONIZED_BIT. If Options::extra_usage
/// asks for device addresses, create it with VMA_ALLOCATOR_CREATE_BUFFER_DEVICE_ADDRESS_BIT.
///
/// Pages are device-local while VMA's budget for such a heap lasts, and then in host memory. They
/// are named "ferry" and have no user data. They can't move: when you defragment, answer
/// VMA_DEFRAGMENTATION_MOVE_OPERATION_IGNORE for them.
class VmaAdapter final : public Allocator {
 public:
  explicit VmaAdapter(VmaAllocator vma) : vma_(vma) {}

  VkResult create(const VkBufferCreateInfo& info, MemoryUse use, Allocation& allocation) override {
    constexpr VmaAllocationCreateFlags written =
        VMA_ALLOCATION_CREATE_MAPPED_BIT | VMA_ALLOCATION_CREATE_HOST_ACCESS_SEQUENTIAL_WRITE_BIT;

    // If it were only preferred, VMA would rate host memory as highly as unmappable video memory.
    VmaAllocationCreateInfo local{};
    local.flags = written;
    if (use == MemoryUse::device) {
      local.flags |= VMA_ALLOCATION_CREATE_HOST_ACCESS_ALLOW_TRANSFER_INSTEAD_BIT;
    }
    local.usage = VMA_MEMORY_USAGE_AUTO_PREFER_DEVICE;
    local.requiredFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    local.memoryTypeBits = types_with_room(info.size);
    if (local.memoryTypeBits != 0) {  // to VMA, none means all
      const VkResult result = create_in(local, info, allocation);
      if (result == VK_SUCCESS || result == VK_ERROR_DEVICE_LOST) return result;
    }

    VmaAllocationCreateInfo host{};
    host.flags = written;
    host.usage = VMA_MEMORY_USAGE_AUTO_PREFER_HOST;
    return create_in(host, info, allocation);
  }

  void destroy(const Allocation& allocation) override {
    vmaDestroyBuffer(vma_, allocation.buffer, static_cast<VmaAllocation>(allocation.user_data));
  }

 private:
  // Some drivers page a full heap out rather than refuse. VMA's WITHIN_BUDGET flag would not do:
  // past the budget it stops making blocks, and makes a dedicated allocation instead.
  [[nodiscard]] std::uint32_t types_with_room(VkDeviceSize size) const {
    const VkPhysicalDeviceMemoryProperties* memory = nullptr;
    vmaGetMemoryProperties(vma_, &memory);
    VmaBudget heaps[VK_MAX_MEMORY_HEAPS]{};
    vmaGetHeapBudgets(vma_, heaps);
    std::uint32_t types = 0;
    for (std::uint32_t type = 0; type < memory->memoryTypeCount; ++type) {
      const VmaBudget& heap = heaps[memory->memoryTypes[type].heapIndex];
      if (heap.usage + size <= heap.budget) types |= 1U << type;
    }
    return types;
  }

  VkResult create_in(const VmaAllocationCreateInfo& place, const VkBufferCreateInfo& info,
                     Allocation& allocation) const {
    // As a mapping of its own would be. VMA itself keeps non-coherent buffers an atom apart.
    constexpr VkDeviceSize alignment = 64;
    VkBuffer buffer = VK_NULL_HANDLE;
    VmaAllocation made = nullptr;
    const VkResult result =
        vmaCreateBufferWithAlignment(vma_, &info, &place, alignment, &buffer, &made, nullptr);
    if (result != VK_SUCCESS) return result;

    vmaSetAllocationName(vma_, made, "ferry");
    VmaAllocationInfo2 where{};
    vmaGetAllocationInfo2(vma_, made, &where);
    allocation = {.buffer = buffer,
                  .mapped = static_cast<std::byte*>(where.allocationInfo.pMappedData),
                  .memory = where.allocationInfo.deviceMemory,
                  .memory_offset = where.allocationInfo.offset,
                  .memory_size = where.blockSize,
                  .user_data = made};
    vmaGetAllocationMemoryProperties(vma_, made, &allocation.properties);
    return VK_SUCCESS;
  }

  VmaAllocator vma_;
};

}  // namespace ferry::vk
