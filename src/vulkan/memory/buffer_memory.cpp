#include "vulkan/memory/buffer_memory.hpp"

#include <algorithm>
#include <memory>

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#else
#include <atomic>
#endif

#include "align.hpp"
#include "message.hpp"

namespace ferry::vk {
namespace {

struct BufferPage : Page {
  Allocation allocation;
  VkDeviceAddress address;
};

DeviceTraits traits_of(const Device& device) {
  const auto& groups = device.vk_limits.maxComputeWorkGroupCount;
  // Slots never share an atom, so that one can be flushed while the GPU reads its neighbour.
  const auto atom = static_cast<std::uint32_t>(device.vk_limits.nonCoherentAtomSize);
  return {.slot_alignment = std::max(device.buffer_alignment(), atom),
          .buffer_alignment = device.buffer_alignment(),
          .range_rounding = device.faults.rounds_ranges ? 4U : 1U,
          .joins_binds = true,
          .most_groups = {groups[0], groups[1], groups[2]},
          .task_groups = device.task_groups,
          .mesh_groups = device.mesh_groups,
          .multi_draw = device.merges_meshes() ? MultiDraw::strided : MultiDraw::none,
          .most_indirect_draws = device.most_indirect_draws(),
          .counts_indirect_draws = device.enabled.draw_indirect_count,
          .lacks_first_instance =
              device.enabled.draw_indirect_first_instance ? nullptr : "drawIndirectFirstInstance"};
}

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

VkDeviceAddress address_of(const Placement& place) {
  const VkDeviceAddress start = static_cast<const BufferPage&>(*place.page).address;
  return start != 0 ? start + place.offset : 0;
}

BufferMemory::BufferMemory(std::shared_ptr<const Device> device, const Options& options)
    : Backend(options.memory.budget_bytes, device->limits, traits_of(*device)),
      device_(std::move(device)),
      default_allocator_(*device_,
                         (options.extra_usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) != 0),
      allocator_(options.allocator != nullptr ? *options.allocator : default_allocator_),
      extra_usage_(options.extra_usage) {
  for (const std::uint32_t family : options.queue_families) {
    if (std::ranges::count(queue_families_, family) == 0) queue_families_.push_back(family);
  }
}

Result<const Page*> BufferMemory::create_page(std::uint32_t size, PageUse page_use,
                                              std::string_view name) {
  const MemoryUse use = page_use == PageUse::device ? MemoryUse::device : MemoryUse::mapped;
  const std::lock_guard lock(mutex_);
  if (auto charged = charge(size, "a page"); !charged) return charged.error();

  const bool shared = queue_families_.size() > 1;
  VkBufferCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
      .size = size,
      .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
               VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
               VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT | extra_usage_,
      .sharingMode = shared ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
      .queueFamilyIndexCount = shared ? static_cast<std::uint32_t>(queue_families_.size()) : 0,
      .pQueueFamilyIndices = queue_families_.data()};
  if (use == MemoryUse::device) info.usage |= VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  Allocation allocation;
  if (const VkResult result = allocator_.create(info, use, allocation); result != VK_SUCCESS) {
    refund(size);
    const std::string_view call =
        &allocator_ == &default_allocator_ ? default_allocator_.last_call() : "Allocator::create";
    return device_->refusal(text("allocating a page of ", size, " bytes: ", call), result);
  }
  const bool is_coherent = allocation.mapped != nullptr &&
                           (allocation.properties & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) != 0;
  const VkBufferDeviceAddressInfo addressed{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                            .buffer = allocation.buffer};
  const VkDeviceAddress address =
      (info.usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) != 0
          ? device_->vkGetBufferDeviceAddress(device_->handle, &addressed)
          : 0;
  const auto* page = new BufferPage{
      {++last_page_id_, allocation.mapped, size, erase_handle(allocation.buffer), is_coherent},
      allocation,
      address};
  device_->name(VK_OBJECT_TYPE_BUFFER, allocation.buffer, name);
  if (&allocator_ == &default_allocator_ && allocation.memory_offset == 0)
    device_->name(VK_OBJECT_TYPE_DEVICE_MEMORY, allocation.memory, name);
  ++held_.pages;
  held_.page_bytes += size;
  held_.device_local_bytes += device_local_bytes(*page);
  note_peaks();
  return page;
}

void BufferMemory::destroy_page(const Page& page) {
  const std::unique_ptr<const BufferPage> owned(static_cast<const BufferPage*>(&page));
  const std::lock_guard lock(mutex_);
  allocator_.destroy(owned->allocation);
  refund(page.size);
  --held_.pages;
  held_.page_bytes -= page.size;
  held_.device_local_bytes -= device_local_bytes(*owned);
}

Result<std::uint32_t> BufferMemory::publish(const Page& page, std::uint32_t begin,
                                            std::uint32_t end) {
  drain_stores();
  const Allocation& allocation = static_cast<const BufferPage&>(page).allocation;
  if ((allocation.properties & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) != 0) return end;

  const VkDeviceSize base = allocation.memory_offset;
  // A flush covers whole atoms, counted from the start of the memory, or reaches the memory's end.
  const VkDeviceSize atom = device_->vk_limits.nonCoherentAtomSize;
  const VkDeviceSize first = (base + begin) / atom * atom;
  const VkDeviceSize last = std::min(align_up(base + end, atom), allocation.memory_size);
  const VkMappedMemoryRange range{.sType = VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE,
                                  .memory = allocation.memory,
                                  .offset = first,
                                  .size = last - first};
  if (const VkResult result = device_->vkFlushMappedMemoryRanges(device_->handle, 1, &range);
      result != VK_SUCCESS) {
    return device_->refusal("vkFlushMappedMemoryRanges", result);
  }
  // The GPU may soon read these atoms, so the next write starts in a new one.
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(last - base, page.size));
}

Result<void> BufferMemory::write(const Placement& slot, const std::byte* bytes) {
  std::memcpy(slot.bytes(), bytes, slot.size);
  const auto flushed = publish(*slot.page, slot.offset, slot.offset + slot.size);
  return flushed ? Result<void>() : flushed.error();
}

Result<DescriptorPool> BufferMemory::create_pool(const VkDescriptorPoolCreateInfo& info,
                                                 std::string_view name) {
  DescriptorPool pool{.estimated_bytes = estimate_bytes(info)};
  const std::lock_guard lock(mutex_);
  if (auto charged = charge(pool.estimated_bytes, "a descriptor pool"); !charged) {
    return charged.error();
  }
  if (const VkResult result =
          device_->vkCreateDescriptorPool(device_->handle, &info, nullptr, &pool.handle);
      result != VK_SUCCESS) {
    refund(pool.estimated_bytes);
    return device_->refusal("vkCreateDescriptorPool", result);
  }
  device_->name(VK_OBJECT_TYPE_DESCRIPTOR_POOL, pool.handle, name);
  ++held_.descriptor_pools;
  note_peaks();
  return pool;
}

void BufferMemory::destroy_pool(const DescriptorPool& pool) {
  device_->vkDestroyDescriptorPool(device_->handle, pool.handle, nullptr);
  const std::lock_guard lock(mutex_);
  refund(pool.estimated_bytes);
  --held_.descriptor_pools;
}

Result<void> BufferMemory::add_sets(std::uint64_t count) {
  // Leaves the rest of the process's mappings to the host and the driver.
  constexpr std::uint64_t most_mapped_sets = 56000;
  const std::uint64_t before = sets_.fetch_add(count, std::memory_order_relaxed);
  if (device_->faults.maps_each_set && before + count > most_mapped_sets) {
    remove_sets(count);
    return fail(ErrorCode::limit_exceeded, "ferry holds ", before,
                " descriptor sets, and this driver crashes near 65,000");
  }
  std::uint64_t peak = peak_sets_.load(std::memory_order_relaxed);
  while (peak < before + count && !peak_sets_.compare_exchange_weak(peak, before + count)) continue;
  return {};
}

void BufferMemory::remove_sets(std::uint64_t count) {
  sets_.fetch_sub(count, std::memory_order_relaxed);
}

void BufferMemory::report(Statistics& statistics) const {
  const std::lock_guard lock(mutex_);
  static_cast<Holdings&>(statistics) = held_;
  statistics.peak = peak_;
  statistics.descriptor_sets = sets_;
  statistics.peak.descriptor_sets = peak_sets_;
}

void BufferMemory::note_peaks() {
  for (const auto holding : {&Holdings::pages, &Holdings::page_bytes, &Holdings::device_local_bytes,
                             &Holdings::descriptor_pools}) {
    peak_.*holding = std::max(peak_.*holding, held_.*holding);
  }
}

}  // namespace ferry::vk
