#include "record/array_stream.hpp"

#include <array>
#include <cstring>

#include "message.hpp"

namespace ferry {
namespace {

std::uint32_t element_stride(const ProgramLayout& layout, std::uint32_t block) {
  return layout.schema.blocks()[block].block.members.back().type.stride;
}

}  // namespace

Error too_long_for(const ProgramLayout& layout, std::uint32_t block, std::size_t size) {
  return fail(ErrorCode::limit_exceeded,
              to_string(layout.schema.resource_of(layout.schema.blocks()[block])), " was given ",
              size, " bytes, and the most that it can hold is ",
              most_array_bytes(layout.blocks[block]));
}

Result<void> ArrayStream::write_otherwise(const ProgramLayout& layout, std::uint32_t block,
                                          const void* data, Items items, Lifetime lifetime,
                                          PackedValue& value) {
  const BlockLayout& home = layout.blocks[block];
  const CopyPlan& copy = layout.schema.blocks()[block].copy;
  const std::size_t wanted = copy.packed_size(items);
  if (wanted > most_array_bytes(home)) return too_long_for(layout, block, wanted);
  const auto size = static_cast<std::uint32_t>(wanted);
  // An index into an empty array must not reach the next draw's.
  const std::uint32_t zeros =
      home.is_pooled && items.count == 0 ? element_stride(layout, block) : 0;
  const std::uint32_t taken = std::max(size + zeros, 1U);
  Placement room = pages_.rest_of_area(home.alignment, reach_of(home));
  if (room.size < taken) {
    using enum StagingAllocator::Earlier;
    const bool is_read = has_other_readers_ || (reader_ != nullptr && reader_ != &value);
    const auto next = pages_.start_area(taken, home.alignment, reach_of(home),
                                        StagingAllocator::long_area, is_read ? kept : overwritten);
    if (!next) return within(next.error(), "block '", layout.name_of(block), "'");
    room = *next;
    forget_readers();
  }
  std::byte* const bytes = claim(room, size, taken, lifetime, value);
  copy.pack(bytes, data, items);
  std::memset(bytes + size, 0, zeros);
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
