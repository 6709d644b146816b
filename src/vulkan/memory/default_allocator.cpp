#include "vulkan/memory/default_allocator.hpp"

#include <algorithm>
#include <memory>
#include <vector>

#include "align.hpp"

namespace ferry::vk {
namespace {

constexpr std::uint32_t allocations_before_sharing = 64;
constexpr std::uint32_t largest_shared_buffer = 1U << 20;
constexpr std::uint32_t shared_memory_bytes = 4 * largest_shared_buffer;

/// Higher is better for data that the host writes and the GPU reads.
int merit(VkMemoryPropertyFlags flags) {
  return ((flags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) != 0 ? 4 : 0) +
         ((flags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) != 0 ? 2 : 0) +
         ((flags & VK_MEMORY_PROPERTY_HOST_CACHED_BIT) == 0 ? 1 : 0);
}

bool is_mappable(VkMemoryPropertyFlags flags) {
  return (flags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) != 0;
}

/// Other flags mark memory that needs a feature of its own, such as AMD's device-coherent types.
bool suits(VkMemoryPropertyFlags flags, MemoryUse use) {
  constexpr VkMemoryPropertyFlags plain =
      VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
      VK_MEMORY_PROPERTY_HOST_COHERENT_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
  return (flags & ~plain) == 0 && (use == MemoryUse::device || is_mappable(flags));
}

}  // namespace

VkResult DefaultAllocator::create(const VkBufferCreateInfo& info, MemoryUse use,
                                  Allocation& allocation) {
  VkBuffer buffer = VK_NULL_HANDLE;
  last_call_ = "vkCreateBuffer";
  VkResult result = device_.vkCreateBuffer(device_.handle, &info, nullptr, &buffer);
  if (result != VK_SUCCESS) return result;

  VkMemoryRequirements needs{};
  device_.vkGetBufferMemoryRequirements(device_.handle, buffer, &needs);
  result = allocate(needs, use, allocation);
  if (result != VK_SUCCESS) {
    device_.vkDestroyBuffer(device_.handle, buffer, nullptr);
    return result;
  }
  allocation.buffer = buffer;
  last_call_ = "vkBindBufferMemory";
  result = device_.vkBindBufferMemory(device_.handle, buffer, allocation.memory,
                                      allocation.memory_offset);
  if (result != VK_SUCCESS) destroy(allocation);
  return result;
}

VkResult DefaultAllocator::allocate(const VkMemoryRequirements& needs, MemoryUse use,
                                    Allocation& allocation) {
  const VkPhysicalDeviceMemoryProperties& memory = device_.memory;
  std::vector<std::uint32_t> types;
  for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    const VkMemoryType& candidate = memory.memoryTypes[type];
    const bool allowed = (needs.memoryTypeBits >> type & 1U) != 0;
    const bool fits =
        held_[candidate.heapIndex] + needs.size <= memory.memoryHeaps[candidate.heapIndex].size;
    if (allowed && fits && suits(candidate.propertyFlags, use)) types.push_back(type);
  }

  // Without resizable BAR, the mappable part of video memory is 256 MiB that the driver and the
  // host need too, and some drivers page it out rather than refuse. So ferry takes half of a heap
  // before it turns to the next.
  std::ranges::stable_sort(types, std::greater(), [&](std::uint32_t type) {
    const std::uint32_t heap = memory.memoryTypes[type].heapIndex;
    const bool roomy = held_[heap] + needs.size <= memory.memoryHeaps[heap].size / 2;
    return std::pair(roomy, merit(memory.memoryTypes[type].propertyFlags));
  });

  last_call_ = "finding a heap with room";
  VkResult result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
  for (const std::uint32_t type : types) {
    if (allocations_ >= allocations_before_sharing &&
        needs.size + needs.alignment <= largest_shared_buffer) {
      result = share_in(type, needs, allocation);
      if (result == VK_SUCCESS || result == VK_ERROR_DEVICE_LOST) break;
    }
    result = allocate_in(type, needs.size, allocation);
    if (result == VK_SUCCESS) allocation.user_data = new Origin{type};
    if (result == VK_SUCCESS || result == VK_ERROR_DEVICE_LOST) break;
  }
  return result;
}

VkResult DefaultAllocator::allocate_in(std::uint32_t type, VkDeviceSize size,
                                       Allocation& allocation) {
  const VkMemoryAllocateFlagsInfo addressed{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                            .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                  .pNext = has_addresses_ ? &addressed : nullptr,
                                  .allocationSize = size,
                                  .memoryTypeIndex = type};
  VkDeviceMemory memory = VK_NULL_HANDLE;
  last_call_ = "vkAllocateMemory";
  if (allocations_ >= device_.vk_limits.maxMemoryAllocationCount) return VK_ERROR_TOO_MANY_OBJECTS;
  VkResult result = device_.vkAllocateMemory(device_.handle, &info, nullptr, &memory);
  if (result != VK_SUCCESS) return result;

  void* mapped = nullptr;
  if (is_mappable(device_.memory.memoryTypes[type].propertyFlags)) {
    last_call_ = "vkMapMemory";
    result = device_.vkMapMemory(device_.handle, memory, 0, VK_WHOLE_SIZE, 0, &mapped);
  }
  if (result != VK_SUCCESS) {
    device_.vkFreeMemory(device_.handle, memory, nullptr);
    return result;
  }
  held_[device_.memory.memoryTypes[type].heapIndex] += size;
  ++allocations_;
  allocation = {.mapped = static_cast<std::byte*>(mapped),
                .memory = memory,
                .memory_size = size,
                .properties = device_.memory.memoryTypes[type].propertyFlags};
  return VK_SUCCESS;
}

VkResult DefaultAllocator::share_in(std::uint32_t type, const VkMemoryRequirements& needs,
                                    Allocation& allocation) {
  // No two buffers share an atom, or a line of the processor's cache.
  const auto unit =
      std::max(static_cast<std::uint32_t>(device_.vk_limits.nonCoherentAtomSize), 64U);
  const std::uint32_t size = align_up(static_cast<std::uint32_t>(needs.size), unit);
  const std::uint32_t alignment = std::max(static_cast<std::uint32_t>(needs.alignment), unit);
  auto start = free_[type].take(size, alignment, unit);
  if (!start) {
    Allocation memory;
    if (const VkResult result = allocate_in(type, shared_memory_bytes, memory);
        result != VK_SUCCESS)
      return result;
    shared_.emplace(++last_shared_, memory);
    free_[type].add({last_shared_, 0}, shared_memory_bytes);
    start = free_[type].take(size, alignment, unit);
  }
  allocation = shared_.find(start->first)->second;
  allocation.memory_offset = start->second;
  if (allocation.mapped != nullptr) allocation.mapped += start->second;
  allocation.user_data = new Origin{type, start->first, size};
  return VK_SUCCESS;
}

void DefaultAllocator::destroy(const Allocation& allocation) {
  device_.vkDestroyBuffer(device_.handle, allocation.buffer, nullptr);
  const std::unique_ptr<const Origin> origin(static_cast<const Origin*>(allocation.user_data));
  if (origin->shared != 0) {
    FreeRanges& ranges = free_[origin->type];
    ranges.add({origin->shared, static_cast<std::uint32_t>(allocation.memory_offset)},
               origin->size);
    if (!ranges.remove_if_whole(origin->shared, shared_memory_bytes)) return;
    shared_.erase(origin->shared);
  }
  device_.vkFreeMemory(device_.handle, allocation.memory, nullptr);
  held_[device_.memory.memoryTypes[origin->type].heapIndex] -= allocation.memory_size;
  --allocations_;
}

}  // namespace ferry::vk
