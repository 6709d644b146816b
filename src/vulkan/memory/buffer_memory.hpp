#pragma once

#include <ferry/vulkan/context.hpp>

#include <atomic>
#include <cstring>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "resources/backend.hpp"
#include "vulkan/device/device.hpp"
#include "vulkan/memory/default_allocator.hpp"

namespace ferry::vk {

/// Handles are pointers on some platforms and integers on others, and 64 bits wide on all.
template <class VkHandle>
Handle erase_handle(VkHandle handle) {
  return reinterpret_cast<Handle>(handle);
}
template <class VkHandle>
VkHandle handle_as(Handle handle) {
  return reinterpret_cast<VkHandle>(handle);
}

inline VkBuffer buffer_of(const Page& page) { return handle_as<VkBuffer>(page.buffer); }
/// It is 0 unless the host asked for device addresses.
VkDeviceAddress address_of(const Placement& place);

struct DescriptorPool {
  VkDescriptorPool handle = VK_NULL_HANDLE;
  /// What it counts for in the budget.
  std::uint64_t estimated_bytes = 0;
};

/// The part of the back end that creates, names, counts and destroys a context's buffers and
/// descriptor pools, within its budget.
class BufferMemory : public Backend {
 public:
  BufferMemory(std::shared_ptr<const Device> device, const Options& options);

  [[nodiscard]] const Device& device() const { return *device_; }
  [[nodiscard]] const std::shared_ptr<const Device>& shared_device() const { return device_; }
  [[nodiscard]] Result<void> check_present() const final { return device_->loss->check(); }

  Result<const Page*> create_page(std::uint32_t size, PageUse use, std::string_view name) final;
  void destroy_page(const Page& page) final;
  Result<std::uint32_t> publish(const Page& page, std::uint32_t begin, std::uint32_t end) final;
  Result<void> write(const Placement& slot, const std::byte* bytes) final;

  Result<DescriptorPool> create_pool(const VkDescriptorPoolCreateInfo& info, std::string_view name);
  void destroy_pool(const DescriptorPool& pool);

  /// Call it before allocating sets. Fails with limit_exceeded where the driver would crash.
  Result<void> add_sets(std::uint64_t count);
  void remove_sets(std::uint64_t count);

  /// Fills in the holdings and their peaks.
  void report(Statistics& statistics) const;

 private:
  void note_peaks();

  std::shared_ptr<const Device> device_;
  DefaultAllocator default_allocator_;
  Allocator& allocator_;
  /// Each once.
  std::vector<std::uint32_t> queue_families_;
  VkBufferUsageFlags extra_usage_;

  mutable std::mutex mutex_;
  Holdings held_;
  Holdings peak_;
  std::uint64_t last_page_id_ = 0;
  /// Descriptor sets are counted without the lock, since the draws of every frame allocate some.
  std::atomic<std::uint64_t> sets_ = 0;
  std::atomic<std::uint64_t> peak_sets_ = 0;
};

}  // namespace ferry::vk
