#pragma once

#include <ferry/detail/inline.hpp>
#include <ferry/memory/options.hpp>

#include <algorithm>
#include <utility>
#include <vector>

#include "align.hpp"
#include "memory/page.hpp"

namespace ferry {

/// Hands out one frame's memory front to back, and grows by pages. It never moves or reuses a byte
/// before rewind(). A frame starts in a page that would have held the one before, if it has such a
/// page. From then on equal requests get equal places, which lets descriptor sets last.
class LinearAllocator {
 public:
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
  /// bytes. It stays free until claim(), which must come before any other call.
  FERRY_DETAIL_INLINE Result<Placement> reserve(std::uint32_t size, std::uint32_t alignment,
                                                std::uint32_t reach = max_page_bytes) {
    const Placement rest = rest_of_page(alignment, reach);
    return rest.page != nullptr && rest.size >= size ? rest : reserve_page(size, reach);
  }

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

 protected:
  struct UsedPage {
    const Page* page;
    std::uint32_t published = 0;
    std::uint32_t end = 0;
  };

  /// Requires in_use().
  [[nodiscard]] const UsedPage& current() const { return used_.back(); }

  /// It has no page if there is no current one, or no such place in it.
  [[nodiscard]] Placement rest_of_page(std::uint32_t alignment, std::uint32_t reach) const {
    if (!in_use()) return {};
    const std::uint32_t end = std::min(current().page->size, reach);
    const std::uint32_t start = align_up(current().end, alignment);
    return start <= end ? Placement{current().page, start, end - start} : Placement{};
  }

  /// Publishes the current page, which is a copy, with `bytes` for all that was claimed from
  /// `offset` on.
  void send(std::uint32_t offset, const std::byte* bytes);

 private:
  struct SparePage {
    const Page* page;
    Tick since;
  };

  /// As reserve(), from the start of another page.
  Result<Placement> reserve_page(std::uint32_t size, std::uint32_t reach);
  Result<const Page*> next_page(std::uint32_t needed);

  PageSource& source_;
  const MemoryOptions& options_;
  /// The last is the current page.
  std::vector<UsedPage> used_;
  std::vector<SparePage> spare_;
  Usage usage_;
  /// What the last frame used, less the pages that this one has.
  std::uint64_t expected_ = 0;
};

}  // namespace ferry
