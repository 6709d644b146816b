#include "memory/slot_allocator.hpp"

#include <algorithm>

#include "align.hpp"

namespace ferry {

std::optional<FreeRanges::Start> FreeRanges::take(std::uint32_t size, std::uint32_t alignment,
                                                  std::uint32_t granularity) {
  const auto found =
      by_size_.lower_bound({size + alignment - std::min(alignment, granularity), {}});
  if (found == by_size_.end()) return std::nullopt;
  const auto [room, start] = *found;
  erase(start, room);
  const std::uint32_t offset = align_up(start.second, alignment);
  const std::uint32_t end = start.second + room;
  if (offset != start.second) insert(start, offset - start.second);
  if (offset + size != end) insert({start.first, offset + size}, end - offset - size);
  return Start{start.first, offset};
}

void FreeRanges::add(Start start, std::uint32_t size) {
  if (const auto after = by_start_.find({start.first, start.second + size});
      after != by_start_.end()) {
    size += after->second;
    erase(after->first, after->second);
  }
  if (const auto next = by_start_.lower_bound(start); next != by_start_.begin()) {
    const auto [before, before_size] = *std::prev(next);
    if (before.first == start.first && before.second + before_size == start.second) {
      erase(before, before_size);
      start = before;
      size += before_size;
    }
  }
  insert(start, size);
}

bool FreeRanges::remove_if_whole(std::uint64_t block, std::uint32_t size) {
  if (!by_size_.contains({size, {block, 0}})) return false;
  erase({block, 0}, size);
  return true;
}

void FreeRanges::insert(Start start, std::uint32_t size) {
  by_start_.emplace(start, size);
  by_size_.emplace(size, start);
}

void FreeRanges::erase(Start start, std::uint32_t size) {
  by_start_.erase(start);
  by_size_.erase({size, start});
}

SlotAllocator::~SlotAllocator() {
  for (const auto& [id, held] : pages_) source_.release(*held.page);
}

Result<Placement> SlotAllocator::allocate(std::uint32_t size) {
  const std::uint32_t needed = align_up(size, alignment_);
  auto start = free_.take(needed, alignment_, alignment_);
  if (!start) {
    if (auto added = add_page(needed); !added) return added.error();
    start = free_.take(needed, alignment_, alignment_);
  }
  return Placement{pages_.find(start->first)->second.page, start->second, size};
}

Result<void> SlotAllocator::add_page(std::uint32_t needed) {
  const std::uint32_t wanted = std::max(needed, page_size_after(pages_.size(), options_));
  const std::uint32_t smallest = std::max(needed, options_.first_page_bytes);
  auto page = source_.acquire(wanted);
  if (!page && smallest < wanted) page = source_.acquire(smallest);
  if (!page) return page.error();
  pages_.emplace((*page)->id, HeldPage{*page});
  free_.add({(*page)->id, 0}, (*page)->size);
  return {};
}

void SlotAllocator::free(const Placement& slot, Tick now) {
  pages_.find(slot.page->id)->second.last_freed = now;
  free_.add({slot.page->id, slot.offset}, align_up(slot.size, alignment_));
}

void SlotAllocator::trim(Tick cutoff) {
  std::erase_if(pages_, [&](const auto& entry) {
    const Page& page = *entry.second.page;
    if (entry.second.last_freed >= cutoff || !free_.remove_if_whole(page.id, page.size))
      return false;
    source_.release(page);
    return true;
  });
}

}  // namespace ferry
