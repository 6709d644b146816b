#include "record/runtime_array.hpp"

#include <array>
#include <cstring>

#include "message.hpp"

namespace ferry {
namespace {

std::uint32_t element_stride(const ProgramLayout& layout, std::uint32_t block) {
  return layout.schema.blocks()[block].block.members.back().type.stride;
}

std::uint32_t reach_of(const BlockLayout& home) { return std::min(home.max_range, max_page_bytes); }

}  // namespace

Result<std::uint32_t> array_block_size(const ProgramLayout& layout, std::uint32_t block,
                                       Items items) {
  const Schema::Block& declared = layout.schema.blocks()[block];
  const std::size_t size = declared.copy.packed_size(items);
  const std::uint32_t limit = reach_of(layout.blocks[block]);
  if (size <= limit) return static_cast<std::uint32_t>(size);
  return fail(ErrorCode::limit_exceeded, to_string(layout.schema.resource_of(declared)),
              " was given ", size, " bytes, and the most that it can hold is ", limit);
}

Result<void> write_array_block(const ProgramLayout& layout, std::uint32_t block, const void* data,
                               Items items, std::uint32_t size, LinearAllocator& pages,
                               Placement& place) {
  const BlockLayout& home = layout.blocks[block];
  // An index into an empty array must not reach the next draw's.
  const std::uint32_t zeros =
      home.is_pooled && items.count == 0 ? element_stride(layout, block) : 0;
  const auto room = pages.allocate(std::max(size + zeros, 1U), home.alignment,
                                   home.is_pooled ? reach_of(home) : max_page_bytes);
  if (!room) return within(room.error(), "block '", layout.name_of(block), "'");
  place.page = room->page;
  place.offset = room->offset;
  place.size = std::max(size, 1U);
  layout.schema.blocks()[block].copy.pack(place.bytes(), data, items);
  if (zeros != 0) std::memset(place.bytes() + size, 0, zeros);
  return {};
}

void write_pooled_field(const ProgramLayout& layout, std::uint32_t block, const void* data,
                        std::size_t count, std::uint32_t offset, std::byte* field) {
  if (layout.blocks[block].span_offset != 0)
    layout.schema.blocks()[block].copy.pack(field, data, {});
  const std::uint32_t first = offset / element_stride(layout, block);
  const auto length = static_cast<std::uint32_t>(count);
  // It is an ArraySpan, and a zero that keeps the record free of holes.
  const std::array span{first | std::uint64_t{length} << 32,
                        std::uint64_t{first + std::max(length, 1U) - 1}};
  std::memcpy(field + layout.blocks[block].span_offset, span.data(), sizeof span[0]);
  std::memcpy(field + layout.blocks[block].span_offset + sizeof span[0], &span[1], sizeof span[1]);
}

}  // namespace ferry
