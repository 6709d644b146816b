#include "memory/slot_pool.hpp"

#include <algorithm>

#include "align.hpp"

namespace ferry {

SlotPool::~SlotPool() {
  for (const auto& [id, held] : pages_) source_.release(*held.page);
}

Result<Placement> SlotPool::allocate(std::uint32_t size) {
  const std::uint32_t needed = align_up(size, alignment_);
  if (by_size_.empty() || by_size_.rbegin()->first < needed) {
    if (auto added = add_page(needed); !added) return added.error();
  }
  const auto [room, start] = *by_size_.lower_bound({needed, {}});
  remove_range(start, room);
  if (room > needed) add_range({start.first, start.second + needed}, room - needed);
  return Placement{pages_.find(start.first)->second.page, start.second, size};
}

Result<void> SlotPool::add_page(std::uint32_t needed) {
  const std::uint32_t wanted = std::max(needed, page_size_after(pages_.size(), options_));
  const std::uint32_t smallest = std::max(needed, options_.first_page_bytes);
  auto page = source_.acquire(wanted);
  if (!page && smallest < wanted) page = source_.acquire(smallest);
  if (!page) return page.error();
  pages_.emplace((*page)->id, HeldPage{*page});
  add_range({(*page)->id, 0}, (*page)->size);
  return {};
}

void SlotPool::free(const Placement& slot, Tick now) {
  const std::uint64_t id = slot.page->id;
  pages_.find(id)->second.last_freed = now;
  Start start{id, slot.offset};
  std::uint32_t size = align_up(slot.size, alignment_);

  if (const auto after = by_start_.find({id, start.second + size}); after != by_start_.end()) {
    size += after->second;
    remove_range(after->first, after->second);
  }
  if (const auto next = by_start_.lower_bound(start); next != by_start_.begin()) {
    const auto [before, before_size] = *std::prev(next);
    if (before.first == id && before.second + before_size == start.second) {
      remove_range(before, before_size);
      start = before;
      size += before_size;
    }
  }
  add_range(start, size);
}

void SlotPool::trim(Tick cutoff) {
  std::erase_if(pages_, [&](const auto& entry) {
    const Page& page = *entry.second.page;
    const bool empty = by_size_.contains({page.size, {page.id, 0}});
    if (!empty || entry.second.last_freed >= cutoff) return false;
    remove_range({page.id, 0}, page.size);
    source_.release(page);
    return true;
  });
}

void SlotPool::add_range(Start start, std::uint32_t size) {
  by_start_.emplace(start, size);
  by_size_.emplace(size, start);
}

void SlotPool::remove_range(Start start, std::uint32_t size) {
  by_start_.erase(start);
  by_size_.erase({size, start});
}

}  // namespace ferry
