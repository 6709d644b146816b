#include "vulkan/heap.hpp"

#include <memory>

#include "memory/atoms.hpp"

namespace ferry::vk {
namespace {

std::uint64_t device_local_bytes(const BufferPage& page) {
  return (page.allocation.properties & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) != 0 ? page.size : 0;
}

// Drivers don't say what a pool takes; 64 bytes is a large descriptor.
std::uint64_t estimate_bytes(const VkDescriptorPoolCreateInfo& info) {
  std::uint64_t descriptors = info.maxSets;
  for (const VkDescriptorPoolSize& size : std::span(info.pPoolSizes, info.poolSizeCount)) {
    descriptors += size.descriptorCount;
  }
  return descriptors * 64;
}

}  // namespace

Heap::Heap(const Device& device, const Options& options)
    : device_(device),
      default_allocator_(device),
      allocator_(options.allocator != nullptr ? *options.allocator : default_allocator_),
      budget_(options.memory.budget_bytes) {}

Result<const Page*> Heap::create_page(std::uint32_t size) {
  const std::lock_guard lock(mutex_);
  if (auto charged = budget_.charge(size, "a page"); !charged) return charged.error();

  const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                .size = size,
                                .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                         VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                         VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT};
  Allocation allocation;
  if (const VkResult result = allocator_.create(info, allocation); result != VK_SUCCESS) {
    budget_.refund(size);
    return driver_error(text("allocating a page of ", size, " bytes"), result);
  }
  const auto* page = new BufferPage{{++last_page_id_, allocation.mapped, size}, allocation};
  ++held_.pages;
  held_.page_bytes += size;
  held_.device_local_bytes += device_local_bytes(*page);
  return page;
}

void Heap::destroy_page(const Page& page) {
  const std::unique_ptr<const BufferPage> owned(static_cast<const BufferPage*>(&page));
  const std::lock_guard lock(mutex_);
  allocator_.destroy(owned->allocation);
  budget_.refund(page.size);
  --held_.pages;
  held_.page_bytes -= page.size;
  held_.device_local_bytes -= device_local_bytes(*owned);
}

Result<std::uint32_t> Heap::flush(const Page& page, std::uint32_t begin, std::uint32_t end) const {
  const Allocation& allocation = static_cast<const BufferPage&>(page).allocation;
  if ((allocation.properties & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) != 0) return end;

  const VkDeviceSize base = allocation.memory_offset;
  const ByteRange atoms = whole_atoms(
      {base + begin, base + end}, device_.vk_limits.nonCoherentAtomSize, allocation.memory_size);
  const VkMappedMemoryRange range{.sType = VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE,
                                  .memory = allocation.memory,
                                  .offset = atoms.begin,
                                  .size = atoms.end - atoms.begin};
  if (const VkResult result = device_.vkFlushMappedMemoryRanges(device_.handle, 1, &range);
      result != VK_SUCCESS) {
    return driver_error("vkFlushMappedMemoryRanges", result);
  }
  // The GPU may soon read these atoms, so the next write starts in a new one.
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(atoms.end - base, page.size));
}

Result<DescriptorPool> Heap::create_pool(const VkDescriptorPoolCreateInfo& info) {
  DescriptorPool pool{.estimated_bytes = estimate_bytes(info)};
  const std::lock_guard lock(mutex_);
  if (auto charged = budget_.charge(pool.estimated_bytes, "a descriptor pool"); !charged) {
    return charged.error();
  }
  if (const VkResult result =
          device_.vkCreateDescriptorPool(device_.handle, &info, nullptr, &pool.handle);
      result != VK_SUCCESS) {
    budget_.refund(pool.estimated_bytes);
    return driver_error("vkCreateDescriptorPool", result);
  }
  ++held_.descriptor_pools;
  return pool;
}

void Heap::destroy_pool(const DescriptorPool& pool) {
  device_.vkDestroyDescriptorPool(device_.handle, pool.handle, nullptr);
  const std::lock_guard lock(mutex_);
  budget_.refund(pool.estimated_bytes);
  --held_.descriptor_pools;
}

Statistics Heap::statistics() const {
  const std::lock_guard lock(mutex_);
  return held_;
}

}  // namespace ferry::vk
