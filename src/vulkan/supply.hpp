#pragma once

#include <functional>
#include <utility>

#include "memory/page.hpp"
#include "vulkan/heap.hpp"

namespace ferry::vk {

/// One owner's access to the heap. Before it gives up on a page or a pool, it has all memory
/// that is merely kept for reuse given back, and tries once more.
class Supply final : public PageSource {
 public:
  /// Its pages are mapped, and are called `page_name`. Without `release_spare`, it tries once.
  Supply(Heap& heap, std::string_view page_name, std::function<void()> release_spare)
      : heap_(heap), page_name_(page_name), release_spare_(std::move(release_spare)) {}

  Result<const Page*> acquire(std::uint32_t size) override {
    return with_retry([&] { return heap_.create_page(size, MemoryUse::mapped, page_name_); });
  }
  void release(const Page& page) override { heap_.destroy_page(page); }
  Result<std::uint32_t> publish(const Page& page, std::uint32_t begin, std::uint32_t end) override {
    return heap_.flush(page, begin, end);
  }

  Result<DescriptorPool> acquire(const VkDescriptorPoolCreateInfo& info, std::string_view name) {
    return with_retry([&] { return heap_.create_pool(info, name); });
  }
  [[nodiscard]] Heap& heap() { return heap_; }

 private:
  template <class Create>
  std::invoke_result_t<Create> with_retry(Create create) {
    if (auto made = create(); made || !release_spare_) return made;
    release_spare_();
    return create();
  }

  Heap& heap_;
  std::string_view page_name_;
  std::function<void()> release_spare_;
};

}  // namespace ferry::vk
