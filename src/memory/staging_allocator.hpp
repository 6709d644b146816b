#pragma once

#include <span>

#include "memory/linear_allocator.hpp"

namespace ferry {

/// A LinearAllocator for what is written once and in order.
///
/// Where a page is only a copy, that goes through a *staging area*: a part of the copy which is
/// sent when it is full, and then written again. It stays in the CPU's cache, so the only write to
/// memory is the queue's own. A place is therefore written at bytes_at(), which is
/// Placement::bytes() only after reserve_unstaged().
class StagingAllocator : private LinearAllocator {
 public:
  /// A long area takes fewer writes. A short one leaves the cache to a loop that binds as it goes.
  static constexpr std::uint32_t long_area = 512U << 10;
  static constexpr std::uint32_t short_area = 128U << 10;

  /// What becomes of the bytes in the last area.
  enum class Earlier : std::uint8_t { overwritten, kept };

  using LinearAllocator::LinearAllocator;

  using LinearAllocator::claim;
  using LinearAllocator::fill;
  using LinearAllocator::has_pages;
  using LinearAllocator::has_unpublished;
  using LinearAllocator::in_use;
  using LinearAllocator::rewind;
  using LinearAllocator::take_usage;
  using LinearAllocator::trim;

  /// As LinearAllocator::reserve(), but only as far as the area goes. It has a size of 0 if there
  /// is no such room.
  [[nodiscard]] FERRY_DETAIL_INLINE Placement rest_of_area(std::uint32_t alignment,
                                                           std::uint32_t reach) const {
    return rest_of_page(alignment, std::min(reach, area_end_));
  }
  /// The same for at least `size` bytes, in a new area of `area_bytes` or just that size. What was
  /// claimed in the current page must be final, since that is sent.
  Result<Placement> start_area(std::uint32_t size, std::uint32_t alignment, std::uint32_t reach,
                               std::uint32_t area_bytes, Earlier earlier);
  /// As LinearAllocator::reserve(), for a place that the host writes at Placement::bytes(), and may
  /// write again. It ends the area, and sends what was staged.
  Result<Placement> reserve_unstaged(std::uint32_t size, std::uint32_t alignment,
                                     std::uint32_t reach);

  /// Where the host writes what belongs at `offset` of the current page.
  [[nodiscard]] std::byte* bytes_at(std::uint32_t offset) const {
    return current().page->bytes + (offset - shift_);
  }

  /// Claims the current page, which is a copy, from `offset` on, and sends `bytes` there. What was
  /// claimed in it before must be final. Both ends are multiples of 4.
  void claim_and_send(std::uint32_t offset, std::span<const std::byte> bytes);

  Result<void> publish();

 private:
  /// As LinearAllocator::reserve(). A new page starts with a long area.
  Result<Placement> reserve_room(std::uint32_t size, std::uint32_t alignment, std::uint32_t reach);
  [[nodiscard]] bool is_in_copy() const { return in_use() && current().page->is_copy; }
  /// Requires is_in_copy().
  void send_claimed();

  /// Where the area starts in the current page's bytes, and the offset up to which it serves. A
  /// page that is no copy is all one area.
  std::uint32_t area_start_ = 0;
  std::uint32_t area_end_ = 0;
  /// How much earlier in the current page's bytes those lie that are not published yet.
  std::uint32_t shift_ = 0;
};

}  // namespace ferry
