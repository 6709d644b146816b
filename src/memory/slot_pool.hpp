#pragma once

#include <ferry/memory/options.hpp>

#include <map>
#include <set>
#include <utility>

#include "memory/page.hpp"

namespace ferry {

/// Hands out slots of any size from shared pages, and takes them back in any order. It picks the
/// smallest free range that fits, and joins free neighbours, so that memory levels off.
class SlotPool {
 public:
  /// Every slot starts at, and takes, a multiple of `alignment`, which is a power of two.
  SlotPool(PageSource& source, const MemoryOptions& options, std::uint32_t alignment)
      : source_(source), options_(options), alignment_(alignment) {}
  SlotPool(const SlotPool&) = delete;
  SlotPool& operator=(const SlotPool&) = delete;
  ~SlotPool();

  /// `size` is from 1 to max_page_bytes.
  Result<Placement> allocate(std::uint32_t size);
  /// The GPU has finished with it.
  void free(const Placement& slot, Tick now);
  /// Gives back the pages that have been empty since before `cutoff`.
  void trim(Tick cutoff);

 private:
  /// A page's id, and an offset in it.
  using Start = std::pair<std::uint64_t, std::uint32_t>;

  struct HeldPage {
    const Page* page;
    Tick last_freed = 0;
  };

  Result<void> add_page(std::uint32_t needed);
  void add_range(Start start, std::uint32_t size);
  void remove_range(Start start, std::uint32_t size);

  PageSource& source_;
  const MemoryOptions& options_;
  std::uint32_t alignment_;
  std::map<std::uint64_t, HeldPage> pages_;
  /// The free ranges, twice.
  std::map<Start, std::uint32_t> by_start_;
  std::set<std::pair<std::uint32_t, Start>> by_size_;
};

}  // namespace ferry
