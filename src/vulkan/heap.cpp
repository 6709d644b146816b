#include "vulkan/heap.hpp"

#include <algorithm>
#include <memory>

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#else
#include <atomic>
#endif

#include "memory/atoms.hpp"

namespace ferry::vk {
namespace {

std::uint64_t device_local_bytes(const BufferPage& page) {
  return (page.allocation.properties & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) != 0 ? page.size : 0;
}

// Drivers don't say what a pool takes; 64 bytes is a large descriptor.
std::uint64_t estimate_bytes(const VkDescriptorPoolCreateInfo& info) {
  constexpr std::uint64_t descriptor_bytes = 64;
  std::uint64_t bytes = info.maxSets * descriptor_bytes;
  for (const VkDescriptorPoolSize& size : std::span(info.pPoolSizes, info.poolSizeCount)) {
    const bool counts_bytes = size.type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
    bytes += size.descriptorCount * (counts_bytes ? 1 : descriptor_bytes);
  }
  return bytes;
}

// Mapped memory is usually write-combined, and the submit may come from another core.
void drain_stores() {
#if defined(__x86_64__) || defined(_M_X64)
  _mm_sfence();
#else
  std::atomic_thread_fence(std::memory_order_seq_cst);
#endif
}

}  // namespace

Heap::Heap(std::shared_ptr<const Device> device, const Options& options)
    : device_(std::move(device)),
      default_allocator_(*device_),
      allocator_(options.allocator != nullptr ? *options.allocator : default_allocator_),
      budget_(options.memory.budget_bytes) {
  for (const std::uint32_t family : options.queue_families) {
    if (std::ranges::count(queue_families_, family) == 0) queue_families_.push_back(family);
  }
}

Result<const Page*> Heap::create_page(std::uint32_t size, MemoryUse use, std::string_view name) {
  const std::lock_guard lock(mutex_);
  if (auto charged = budget_.charge(size, "a page"); !charged) return charged.error();

  const bool shared = queue_families_.size() > 1;
  VkBufferCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
      .size = size,
      .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
               VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT,
      .sharingMode = shared ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
      .queueFamilyIndexCount = shared ? static_cast<std::uint32_t>(queue_families_.size()) : 0,
      .pQueueFamilyIndices = queue_families_.data()};
  if (use == MemoryUse::device)
    info.usage |= VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT;
  Allocation allocation;
  if (const VkResult result = allocator_.create(info, use, allocation); result != VK_SUCCESS) {
    budget_.refund(size);
    const std::string_view call =
        &allocator_ == &default_allocator_ ? default_allocator_.last_call() : "Allocator::create";
    return device_->refusal(text("allocating a page of ", size, " bytes: ", call), result);
  }
  const auto* page = new BufferPage{{++last_page_id_, allocation.mapped, size}, allocation};
  device_->name(VK_OBJECT_TYPE_BUFFER, allocation.buffer, name);
  if (&allocator_ == &default_allocator_)
    device_->name(VK_OBJECT_TYPE_DEVICE_MEMORY, allocation.memory, name);
  ++held_.pages;
  held_.page_bytes += size;
  held_.device_local_bytes += device_local_bytes(*page);
  note_peaks();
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
  drain_stores();
  const Allocation& allocation = allocation_of(page);
  if ((allocation.properties & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) != 0) return end;

  const VkDeviceSize base = allocation.memory_offset;
  const ByteRange atoms = whole_atoms(
      {base + begin, base + end}, device_->vk_limits.nonCoherentAtomSize, allocation.memory_size);
  const VkMappedMemoryRange range{.sType = VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE,
                                  .memory = allocation.memory,
                                  .offset = atoms.begin,
                                  .size = atoms.end - atoms.begin};
  if (const VkResult result = device_->vkFlushMappedMemoryRanges(device_->handle, 1, &range);
      result != VK_SUCCESS) {
    return device_->refusal("vkFlushMappedMemoryRanges", result);
  }
  // The GPU may soon read these atoms, so the next write starts in a new one.
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(atoms.end - base, page.size));
}

Result<DescriptorPool> Heap::create_pool(const VkDescriptorPoolCreateInfo& info,
                                         std::string_view name) {
  DescriptorPool pool{.estimated_bytes = estimate_bytes(info)};
  const std::lock_guard lock(mutex_);
  if (auto charged = budget_.charge(pool.estimated_bytes, "a descriptor pool"); !charged) {
    return charged.error();
  }
  if (const VkResult result =
          device_->vkCreateDescriptorPool(device_->handle, &info, nullptr, &pool.handle);
      result != VK_SUCCESS) {
    budget_.refund(pool.estimated_bytes);
    return device_->refusal("vkCreateDescriptorPool", result);
  }
  device_->name(VK_OBJECT_TYPE_DESCRIPTOR_POOL, pool.handle, name);
  ++held_.descriptor_pools;
  note_peaks();
  return pool;
}

void Heap::destroy_pool(const DescriptorPool& pool) {
  device_->vkDestroyDescriptorPool(device_->handle, pool.handle, nullptr);
  const std::lock_guard lock(mutex_);
  budget_.refund(pool.estimated_bytes);
  --held_.descriptor_pools;
}

Result<void> Heap::add_sets(std::uint64_t count) {
  // Leaves the rest of the process's mappings to the host and the driver.
  constexpr std::uint64_t most_mapped_sets = 56000;
  const std::lock_guard lock(mutex_);
  if (device_->faults.maps_each_set && held_.descriptor_sets + count > most_mapped_sets) {
    return fail(ErrorCode::limit_exceeded, "ferry holds ", held_.descriptor_sets,
                " descriptor sets, and this driver crashes near 65,000");
  }
  held_.descriptor_sets += count;
  note_peaks();
  return {};
}

void Heap::remove_sets(std::uint64_t count) {
  const std::lock_guard lock(mutex_);
  held_.descriptor_sets -= count;
}

void Heap::report(Statistics& statistics) const {
  const std::lock_guard lock(mutex_);
  static_cast<Holdings&>(statistics) = held_;
  statistics.peak = peak_;
}

void Heap::note_peaks() {
  for (const auto holding : {&Holdings::pages, &Holdings::page_bytes, &Holdings::device_local_bytes,
                             &Holdings::descriptor_pools, &Holdings::descriptor_sets}) {
    peak_.*holding = std::max(peak_.*holding, held_.*holding);
  }
}

}  // namespace ferry::vk
