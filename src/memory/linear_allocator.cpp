#include "memory/linear_allocator.hpp"

#include <algorithm>
#include <bit>

namespace ferry {

LinearAllocator::~LinearAllocator() {
  for (const UsedPage& used : used_) source_.release(*used.page);
  for (const SparePage& spare : spare_) source_.release(*spare.page);
}

Result<Placement> LinearAllocator::allocate(std::uint32_t size, std::uint32_t alignment,
                                            std::uint32_t reach) {
  auto rest = reserve(size, alignment, reach);
  if (!rest) return rest;
  claim(rest->offset + size, size);
  return Placement{rest->page, rest->offset, size};
}

Result<Placement> LinearAllocator::reserve_page(std::uint32_t size, std::uint32_t reach) {
  const auto page = next_page(size);
  if (!page) return page.error();
  used_.push_back({*page});
  expected_ -= std::min<std::uint64_t>(expected_, (*page)->size);
  return Placement{*page, 0, std::min((*page)->size, reach)};
}

Result<const Page*> LinearAllocator::next_page(std::uint32_t needed) {
  // Powers of two, so that a large block that grows a little each frame still finds its page.
  const std::uint32_t least =
      needed <= options_.first_page_bytes ? options_.first_page_bytes : std::bit_ceil(needed);
  const std::uint32_t wanted = std::max(least, page_size_after(used_.size(), options_));

  // Each change of page costs a descriptor set and a draw call. But no page is taken that is larger
  // than there is reason for, or a light frame would keep a spike's page alive.
  const std::uint64_t most = std::max<std::uint64_t>(
      wanted, std::min<std::uint64_t>(2 * expected_, options_.largest_page_bytes));
  auto best = spare_.end();
  for (auto spare = spare_.begin(); spare != spare_.end(); ++spare) {
    const std::uint32_t size = spare->page->size;
    if (size >= needed && size <= most && (best == spare_.end() || size > best->page->size)) {
      best = spare;
    }
  }
  if (best != spare_.end()) {
    const Page* page = best->page;
    spare_.erase(best);
    return page;
  }

  auto page = source_.acquire(wanted);
  // Near the end of the budget or the heap, the room for growth is what gives way.
  const std::uint32_t smallest = std::max(needed, options_.first_page_bytes);
  return page || smallest == wanted ? page : source_.acquire(smallest);
}

void LinearAllocator::send(std::uint32_t offset, const std::byte* bytes) {
  UsedPage& used = used_.back();
  used.published = used.end = source_.send(*used.page, offset, {bytes, used.end - offset});
}

Result<void> LinearAllocator::publish() {
  for (UsedPage& used : used_) {
    if (used.published == used.end) continue;
    const auto writable = source_.publish(*used.page, used.published, used.end);
    if (!writable) return writable.error();
    used.published = used.end = *writable;
  }
  return {};
}

void LinearAllocator::rewind(Tick now) {
  // In front of the pages that were idle, so that those stay idle and the order repeats.
  spare_.insert(spare_.begin(), used_.size(), {});
  for (std::size_t i = 0; i < used_.size(); ++i) spare_[i] = {used_[i].page, now};
  expected_ = 0;
  for (const UsedPage& used : used_) expected_ += used.end;
  used_.clear();
}

void LinearAllocator::trim(Tick cutoff) {
  std::erase_if(spare_, [&](const SparePage& spare) {
    if (spare.since >= cutoff) return false;
    source_.release(*spare.page);
    return true;
  });
}

}  // namespace ferry
