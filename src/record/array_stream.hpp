// Puts blocks with a runtime array into a frame's memory.
#pragma once

#include <algorithm>

#include "memory/staging_allocator.hpp"
#include "plan/program_layout.hpp"
#include "resources/material.hpp"

namespace ferry {

/// The error for a value of `size` bytes, which is more than most_array_bytes().
Error too_long_for(const ProgramLayout& layout, std::uint32_t block, std::size_t size);

inline std::uint32_t most_array_bytes(const BlockLayout& home) {
  return std::min(home.max_range, max_page_bytes);
}

/// Writes what a record has of such a value, if its block is pooled: the members before the array,
/// and the ArraySpan of `count` elements at `offset` in their page.
void write_pooled_field(const ProgramLayout& layout, std::uint32_t block, const void* data,
                        std::size_t count, std::uint32_t offset, std::byte* field);

/// Writes a frame's runtime arrays. Each is final at once, and so can be staged.
class ArrayStream {
 public:
  /// The `bytes` of a value that stands stay readable until that PackedValue is written again.
  enum class Lifetime : std::uint8_t { one_call, stands };

  explicit ArrayStream(StagingAllocator& pages) : pages_(pages) {}

  /// Says that no value which stands is in the staging area, as when a frame is over.
  void forget_readers() {
    reader_ = nullptr;
    has_other_readers_ = false;
  }

  /// Packs the value at `data`, and says where in `value`, which an error leaves as it was. Its
  /// place has just the block's bytes, for the sake of the array's length(), but is never empty. To
  /// return the place instead would take a copy, which waits for the stores to mapped memory.
  FERRY_DETAIL_INLINE Result<void> write(const ProgramLayout& layout, std::uint32_t block,
                                         const void* data, Items items, Lifetime lifetime,
                                         PackedValue& value) {
    if (append<false>(layout, block, data, items, lifetime, value)) return {};
    return write_otherwise(layout, block, data, items, lifetime, value);
  }

  /// The same, if the array has elements and the staging area has room. With `KeepsPage`, that room
  /// must be in the page that `value` has. Otherwise it returns false, having done nothing.
  template <bool KeepsPage>
  FERRY_DETAIL_INLINE bool append(const ProgramLayout& layout, std::uint32_t block,
                                  const void* data, Items items, Lifetime lifetime,
                                  PackedValue& value) {
    const BlockLayout& home = layout.blocks[block];
    const CopyPlan& copy = layout.schema.blocks()[block].copy;
    const std::size_t size = copy.packed_size(items);
    const Placement room = pages_.rest_of_area(home.alignment, reach_of(home));
    if (items.count == 0 || size > std::min(room.size, home.max_range) ||
        (KeepsPage && room.page != value.place.page))
      return false;
    const auto taken = static_cast<std::uint32_t>(size);
    copy.pack(claim(room, taken, taken, lifetime, value), data, items);
    return true;
  }

 private:
  /// A pool's descriptor spans its page from the start.
  static std::uint32_t reach_of(const BlockLayout& home) {
    return home.is_pooled ? most_array_bytes(home) : max_page_bytes;
  }

  /// Gives `value` the first `size` bytes of `room`, of which it uses up `taken`.
  FERRY_DETAIL_INLINE std::byte* claim(const Placement& room, std::uint32_t size,
                                       std::uint32_t taken, Lifetime lifetime, PackedValue& value) {
    pages_.claim(room.offset + taken, taken);
    if (lifetime == Lifetime::stands) {
      has_other_readers_ |= reader_ != nullptr && reader_ != &value;
      reader_ = &value;
    }
    value.size = size;
    value.place.page = room.page;
    value.place.offset = room.offset;
    value.place.size = std::max(size, 1U);
    return value.bytes = pages_.bytes_at(room.offset);
  }

  Result<void> write_otherwise(const ProgramLayout& layout, std::uint32_t block, const void* data,
                               Items items, Lifetime lifetime, PackedValue& value);

  StagingAllocator& pages_;
  /// The last value that stands and was written to the present staging area, and whether another
  /// was too. dump() may read them, so the area is overwritten only to replace its one such value.
  const PackedValue* reader_ = nullptr;
  bool has_other_readers_ = false;
};

}  // namespace ferry
