#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "memory/page.hpp"

namespace ferry {

/// The free ranges of some numbered blocks of memory. It picks the smallest range that fits, and
/// joins free neighbours, so that memory levels off.
class FreeRanges {
 public:
  /// A block's number, and an offset in it.
  using Start = std::pair<std::uint64_t, std::uint32_t>;

  /// Takes `size` bytes from a multiple of `alignment`; nothing if no range is sure to hold them.
  /// The start of every range must be a multiple of `granularity`.
  std::optional<Start> take(std::uint32_t size, std::uint32_t alignment, std::uint32_t granularity);
  void add(Start start, std::uint32_t size);
  /// Forgets a block if all its `size` bytes are free, and says whether they were.
  bool remove_if_whole(std::uint64_t block, std::uint32_t size);

 private:
  void insert(Start start, std::uint32_t size);
  void erase(Start start, std::uint32_t size);

  std::map<Start, std::uint32_t> by_start_;
  std::set<std::pair<std::uint32_t, Start>> by_size_;
};

/// Hands out slots of any size from shared pages, and takes them back in any order.
class SlotAllocator {
 public:
  /// Every slot starts at, and takes, a multiple of `alignment`, which is a power of two.
  SlotAllocator(PageSource& source, const MemoryOptions& options, std::uint32_t alignment)
      : source_(source), options_(options), alignment_(alignment) {}
  SlotAllocator(const SlotAllocator&) = delete;
  SlotAllocator& operator=(const SlotAllocator&) = delete;
  ~SlotAllocator();

  /// `size` is from 1 to max_page_bytes.
  Result<Placement> allocate(std::uint32_t size);
  /// Requires that the GPU has finished with the slot.
  void free(const Placement& slot, Tick now);
  /// Gives back the pages that have been empty since before `cutoff`.
  void trim(Tick cutoff);

 private:
  struct HeldPage {
    const Page* page;
    Tick last_freed = 0;
  };

  Result<void> add_page(std::uint32_t needed);

  PageSource& source_;
  const MemoryOptions& options_;
  std::uint32_t alignment_;
  std::map<std::uint64_t, HeldPage> pages_;
  FreeRanges free_;
};

}  // namespace ferry
