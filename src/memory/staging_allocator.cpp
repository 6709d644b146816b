#include "memory/staging_allocator.hpp"

#include <algorithm>

namespace ferry {

FERRY_DETAIL_INLINE Result<Placement> StagingAllocator::reserve_room(std::uint32_t size,
                                                                     std::uint32_t alignment,
                                                                     std::uint32_t reach) {
  const Page* const before = in_use() ? current().page : nullptr;
  auto rest = reserve(size, alignment, reach);
  if (rest && rest->page != before) {
    area_start_ = shift_ = 0;
    area_end_ = rest->page->is_copy ? long_area : max_page_bytes;
  }
  return rest;
}

Result<Placement> StagingAllocator::start_area(std::uint32_t size, std::uint32_t alignment,
                                               std::uint32_t reach, std::uint32_t area_bytes,
                                               Earlier earlier) {
  constexpr std::uint32_t cache_line = 64;
  if (is_in_copy()) {
    send_claimed();
    const std::uint32_t end = current().end;
    if (earlier == Earlier::kept) area_start_ = end;
    shift_ = (end - area_start_) / cache_line * cache_line;
    area_end_ = end + area_bytes;
  }
  auto rest = reserve_room(size, alignment, reach);
  if (!rest) return rest;
  area_end_ = std::max(area_end_, rest->offset + size);
  return rest_of_area(alignment, reach);
}

Result<Placement> StagingAllocator::reserve_unstaged(std::uint32_t size, std::uint32_t alignment,
                                                     std::uint32_t reach) {
  if (is_in_copy() && shift_ != 0) {
    send_claimed();
    shift_ = 0;
    area_end_ = current().end + long_area;
  }
  return reserve_room(size, alignment, reach);
}

void StagingAllocator::claim_and_send(std::uint32_t offset, std::span<const std::byte> bytes) {
  const auto size = static_cast<std::uint32_t>(bytes.size());
  send_claimed();
  claim(offset + size, size);
  send(offset, bytes.data());
}

void StagingAllocator::send_claimed() {
  const auto [page, published, end] = current();
  if (published != end) send(published, bytes_at(published));
}

Result<void> StagingAllocator::publish() {
  if (is_in_copy()) send_claimed();
  return LinearAllocator::publish();
}

}  // namespace ferry
