#pragma once

#include <ferry/vulkan/context.hpp>

#include <memory>
#include <mutex>

#include "memory/budget.hpp"
#include "vulkan/buffer_page.hpp"
#include "vulkan/default_allocator.hpp"
#include "vulkan/device.hpp"

namespace ferry::vk {

struct DescriptorPool {
  VkDescriptorPool handle = VK_NULL_HANDLE;
  /// What it counts for in the budget.
  std::uint64_t estimated_bytes = 0;
};

/// Creates, names, counts and destroys a context's pages and descriptor pools, within its budget.
/// Safe on any thread.
class Heap {
 public:
  Heap(std::shared_ptr<const Device> device, const Options& options);

  [[nodiscard]] const Device& device() const { return *device_; }

  Result<const Page*> create_page(std::uint32_t size, MemoryUse use, std::string_view name);
  void destroy_page(const Page& page);
  /// As PageSource::publish().
  [[nodiscard]] Result<std::uint32_t> flush(const Page& page, std::uint32_t begin,
                                            std::uint32_t end) const;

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

  mutable std::mutex mutex_;
  Budget budget_;
  Holdings held_;
  Holdings peak_;
  std::uint64_t last_page_id_ = 0;
};

}  // namespace ferry::vk
