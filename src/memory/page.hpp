#pragma once

#include <ferry/error.hpp>
#include <ferry/memory/options.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <span>

namespace ferry {

/// A count of the frames begun, by which idleness is measured. Frame numbers may skip.
using Tick = std::uint64_t;

/// An object of a graphics API, as the parts that know no API hold it. 0 is none.
using Handle = std::uint64_t;

/// One buffer. Each graphics API derives its own.
struct Page {
  /// Never reused, unlike addresses and handles, and never 0.
  std::uint64_t id = 0;
  /// Where the host writes it; null if only a copy command can.
  std::byte* bytes = nullptr;
  std::uint32_t size = 0;
  Handle buffer = 0;
  /// Whether the host can write a part of it, beside a part that a shader wrote, and the GPU then
  /// sees that with no command. Flushing by atoms could undo the shader's work.
  bool is_coherent = false;
  /// Whether `bytes` are only a copy on the CPU, which Publisher::send() can bypass.
  bool is_copy = false;
};

/// The largest page, and so the largest block: its offsets fit 32 bits with room to align.
inline constexpr std::uint32_t max_page_bytes = 1U << 31;

/// The size of the page that follows `pages` others.
inline std::uint32_t page_size_after(std::size_t pages, const MemoryOptions& options) {
  const std::uint64_t doubled = std::uint64_t{options.first_page_bytes}
                                << std::min<std::size_t>(pages, 31);
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(doubled, options.largest_page_bytes));
}

/// Bytes that were allocated in a page.
struct Placement {
  const Page* page = nullptr;
  std::uint32_t offset = 0;
  std::uint32_t size = 0;

  [[nodiscard]] std::byte* bytes() const { return page->bytes + offset; }
};

/// Shows the GPU what the host wrote.
class Publisher {
 public:
  /// Makes the host's writes to [begin, end) visible to the GPU. Returns the first offset, not
  /// below `end`, that the host may write while the GPU reads those.
  virtual Result<std::uint32_t> publish(const Page& page, std::uint32_t begin,
                                        std::uint32_t end) = 0;
  /// As publish(), for a page that is a copy, if what belongs at `offset` lies elsewhere. That
  /// offset is a multiple of 4, and `bytes` can be read up to the next one.
  virtual std::uint32_t send(const Page& /*page*/, std::uint32_t /*offset*/,
                             std::span<const std::byte> /*bytes*/) {
    std::abort();  // A source whose pages are copies overrides this.
  }

 protected:
  ~Publisher() = default;
};

/// Where a graphics API's pages come from.
class PageSource : public Publisher {
 public:
  virtual Result<const Page*> acquire(std::uint32_t size) = 0;
  virtual void release(const Page& page) = 0;

 protected:
  ~PageSource() = default;
};

}  // namespace ferry
