#pragma once

#include <ferry/vulkan/context.hpp>

#include <mutex>

#include "memory/budget.hpp"
#include "memory/page.hpp"
#include "vulkan/default_allocator.hpp"
#include "vulkan/device.hpp"

namespace ferry::vk {

struct BufferPage : Page {
  Allocation allocation;
};

inline VkBuffer buffer_of(const Page& page) {
  return static_cast<const BufferPage&>(page).allocation.buffer;
}

struct DescriptorPool {
  VkDescriptorPool handle = VK_NULL_HANDLE;
  /// What it counts for in the budget.
  std::uint64_t estimated_bytes = 0;
};

/// Creates, counts and destroys a context's pages and descriptor pools, within its budget.
/// Safe on any thread.
class Heap {
 public:
  Heap(const Device& device, const Options& options);

  Result<const Page*> create_page(std::uint32_t size);
  void destroy_page(const Page& page);
  /// As PageSource::publish().
  [[nodiscard]] Result<std::uint32_t> flush(const Page& page, std::uint32_t begin,
                                            std::uint32_t end) const;

  Result<DescriptorPool> create_pool(const VkDescriptorPoolCreateInfo& info);
  void destroy_pool(const DescriptorPool& pool);

  [[nodiscard]] Statistics statistics() const;

 private:
  const Device& device_;
  DefaultAllocator default_allocator_;
  Allocator& allocator_;

  mutable std::mutex mutex_;
  Budget budget_;
  Statistics held_;
  std::uint64_t last_page_id_ = 0;
};

}  // namespace ferry::vk
