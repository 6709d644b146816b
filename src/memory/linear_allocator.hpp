#pragma once

#include <ferry/detail/inline.hpp>
#include <ferry/memory/options.hpp>

#include <algorithm>
#include <cassert>
#include <span>
#include <utility>
#include <vector>

#include "align.hpp"
#include "memory/page.hpp"

namespace ferry {

/// Hands out one frame's memory front to back, and grows by pages. It never moves or reuses a byte
/// before rewind(). A frame starts in a page that would have held the one before, if it has such a
/// page. From then on equal requests get equal places, which lets descriptor sets last.
///
/// Where a page is only a copy, what is written once and in order can go through a *staging area*.
/// That is a part of the copy which is sent when it is full, and then written again. It stays in
/// the CPU's cache, so the only write to memory is the queue's own. A staged place is written at
/// bytes_at(), and never at Placement::bytes().
class LinearAllocator {
 public:
  /// A long staging area takes fewer writes. A short one leaves the cache to a loop that binds as
  /// it goes.
  static constexpr std::uint32_t long_staging = 512U << 10;
  static constexpr std::uint32_t short_staging = 128U << 10;

  /// What becomes of the bytes in the last staging area.
  enum class Earlier : std::uint8_t { overwritten, kept };

  LinearAllocator(PageSource& source, const MemoryOptions& options)
      : source_(source), options_(options) {}
  LinearAllocator(const LinearAllocator&) = delete;
  LinearAllocator& operator=(const LinearAllocator&) = delete;
  ~LinearAllocator();

  /// `size` bytes, at most max_page_bytes, at a multiple of `alignment`, which may be any number.
  /// They end within `reach` bytes of their page's start, which is at least `size`.
  Result<Placement> allocate(std::uint32_t size, std::uint32_t alignment,
                             std::uint32_t reach = max_page_bytes);

  /// The rest of a page from a multiple of `alignment` up to `reach`, which is at least `size`
  /// bytes. It stays free until claim(), which must come before any other call. Both calls require
  /// stop_staging() after any staging.
  FERRY_DETAIL_INLINE Result<Placement> reserve(std::uint32_t size, std::uint32_t alignment,
                                                std::uint32_t reach = max_page_bytes) {
    assert(!in_use() || used_.back().shift == 0);
    return reserve_anywhere(size, alignment, reach);
  }

  /// As reserve(), but only as far as the staging area goes. It has a size of 0 if there is no such
  /// room.
  [[nodiscard]] FERRY_DETAIL_INLINE Placement rest_of_staging(std::uint32_t alignment,
                                                              std::uint32_t reach) const {
    return rest_of_page(alignment, std::min(reach, staging_end_));
  }
  /// The same for at least `size` bytes, in a new area of `staging_bytes` or just that size. What
  /// was claimed in the current page must be final, since that is sent.
  Result<Placement> restart_staging(std::uint32_t size, std::uint32_t alignment,
                                    std::uint32_t reach, std::uint32_t staging_bytes,
                                    Earlier earlier);
  /// Where the host writes what belongs at `offset` of the current page.
  [[nodiscard]] std::byte* bytes_at(std::uint32_t offset) const {
    return used_.back().page->bytes + (offset - used_.back().shift);
  }
  /// Makes the host write at Placement::bytes() again. It may send what was claimed.
  void stop_staging();
  /// Claims the current page, which is a copy, from `offset` on, and sends `bytes` there. What was
  /// claimed in it before must be final. Both ends are multiples of 4.
  void claim_and_send(std::uint32_t offset, std::span<const std::byte> bytes);

  /// Takes the current page up to `end`. Of those bytes, `filled` hold data.
  void claim(std::uint32_t end, std::uint32_t filled) {
    usage_.filled += filled;
    usage_.skipped += end - used_.back().end - filled;
    used_.back().end = end;
  }

  /// Counts bytes as holding data that were claimed as holding none.
  void fill(std::uint32_t bytes) {
    usage_.filled += bytes;
    usage_.skipped -= bytes;
  }

  struct Usage {
    std::uint64_t filled = 0;
    std::uint64_t skipped = 0;
  };
  /// The bytes taken since the last call.
  Usage take_usage() { return std::exchange(usage_, {}); }

  /// Makes all that was allocated visible to the GPU.
  Result<void> publish();
  [[nodiscard]] bool has_unpublished() const {
    return std::ranges::any_of(used_,
                               [](const UsedPage& used) { return used.published != used.end; });
  }

  /// Frees all that was allocated, once the GPU has finished with it.
  void rewind(Tick now);
  /// Gives back the pages that hold nothing and have not since `cutoff`.
  void trim(Tick cutoff);

  [[nodiscard]] bool in_use() const { return !used_.empty(); }
  [[nodiscard]] bool has_pages() const { return in_use() || !spare_.empty(); }

 private:
  struct UsedPage {
    const Page* page;
    std::uint32_t published = 0;
    std::uint32_t end = 0;
    /// How much earlier in the page's bytes those lie that are not published yet.
    std::uint32_t shift = 0;
  };
  struct SparePage {
    const Page* page;
    Tick since;
  };

  /// It has no page if there is no current one, or no such place in it.
  [[nodiscard]] Placement rest_of_page(std::uint32_t alignment, std::uint32_t reach) const {
    if (!in_use()) return {};
    const UsedPage& current = used_.back();
    const std::uint32_t end = std::min(current.page->size, reach);
    const std::uint32_t start = align_up(current.end, alignment);
    return start <= end ? Placement{current.page, start, end - start} : Placement{};
  }
  FERRY_DETAIL_INLINE Result<Placement> reserve_anywhere(std::uint32_t size,
                                                         std::uint32_t alignment,
                                                         std::uint32_t reach) {
    const Placement rest = rest_of_page(alignment, reach);
    return rest.page != nullptr && rest.size >= size ? rest : reserve_page(size, reach);
  }
  /// As reserve(), from the start of another page.
  Result<Placement> reserve_page(std::uint32_t size, std::uint32_t reach);
  Result<const Page*> next_page(std::uint32_t needed);
  /// Publishes a page that is a copy, which can't fail.
  void publish_copy(UsedPage& used);

  PageSource& source_;
  const MemoryOptions& options_;
  /// The last is the current page.
  std::vector<UsedPage> used_;
  std::vector<SparePage> spare_;
  /// Where the staging area starts in the current page's bytes, and the offset up to which it
  /// serves. A page that is no copy is all one such area.
  std::uint32_t staging_start_ = 0;
  std::uint32_t staging_end_ = 0;
  Usage usage_;
  /// What the last frame used, less the pages that this one has.
  std::uint64_t expected_ = 0;
};

}  // namespace ferry
