#include "record/stored_values.hpp"

#include <cstring>
#include <new>

#include "align.hpp"
#include "message.hpp"

namespace ferry {
namespace {

constexpr std::size_t heap_alignment = 256;

/// The bytes between values that a program can read where they lie; 0 if none can.
std::uint32_t stride_in_place(const FamilyLayout& layout, const BlockLayout& home) {
  if (home.home == BlockLayout::Home::buffer)
    return home.is_writable ? 0 : align_up(home.size, home.alignment);
  const bool is_whole_record = home.home == BlockLayout::Home::record &&
                               layout.record->fields.size() == 1 && layout.window_records == 0;
  return is_whole_record ? layout.record->stride : 0;
}

/// Whether a draw may not be able to read such values in place. Without links, only copies can be
/// put into another order.
bool needs_copies(const FamilyLayout& layout, std::uint32_t block) {
  return layout.is_open || layout.fallbacks[block] ||
         (layout.blocks[block].home == BlockLayout::Home::record &&
          (layout.has_long_records || !layout.material_layout));
}

}  // namespace

Result<const Page*> StoredValues::Heap::acquire(std::uint32_t size) {
  void* const bytes = ::operator new (size, std::align_val_t{heap_alignment});
  return new Page{.bytes = static_cast<std::byte*>(bytes), .size = size};
}

void StoredValues::Heap::release(const Page& page) {
  ::operator delete (page.bytes, std::align_val_t{heap_alignment});
  delete &page;
}

std::byte* StoredValues::allocate_copy(std::size_t size, std::size_t alignment) {
  return copies_.allocate(static_cast<std::uint32_t>(size), static_cast<std::uint32_t>(alignment))
      ->bytes();
}

const StoredPlace* StoredValues::keep(const StoredPlace& place) {
  return new (allocate_copy(sizeof place, alignof(StoredPlace))) StoredPlace(place);
}

Result<detail::StoredValue> StoredValues::store(const FamilyLayout& layout,
                                                const detail::Value& first, std::size_t count) {
  const std::uint32_t block = layout.schema.block_id(*first.type, Schema::Use::draw_argument);
  if (block == no_id)
    return layout.schema.find_block(*first.type, Schema::Use::draw_argument).error();
  if (count == 0) return detail::StoredValue{};
  if (layout.schema.blocks()[block].copy.has_runtime_array()) {
    if (count == 1) return store_array(layout, block, first);
    return fail(ErrorCode::unsupported, "block '", layout.name_of(block),
                "' has a runtime array; give its values to store(), one at a time");
  }
  const std::size_t size = first.type->size;
  if (count > max_page_bytes / size) {
    return fail(ErrorCode::limit_exceeded, count, " values of block '", layout.name_of(block),
                "' take more than the ", max_page_bytes, " bytes that can be stored at once");
  }
  detail::StoredValue stored;
  StoredPlace place{&layout, block};
  if (auto written = write_in_place(place, first, count, stored.index); !written)
    return within(written.error(), "block '", layout.name_of(block), "'");
  place.has_copies = place.window.page == nullptr || needs_copies(layout, block);
  if (place.has_copies) {
    // A type's alignment divides its size.
    std::byte* const copies =
        allocate_copy(count * size, std::min(size & (0 - size), heap_alignment));
    std::memcpy(copies, first.data, count * size);
    stored.copy = reinterpret_cast<std::uintptr_t>(copies);
  }
  auto newest = std::ranges::find_if(newest_, [&](const StoredPlace* other) {
    return other->layout == &layout && other->block == block;
  });
  if (newest == newest_.end()) newest = newest_.insert(newest, keep(place));
  if ((*newest)->window.page != place.window.page) *newest = keep(place);
  stored.place = *newest;
  return stored;
}

/// It leaves `place` without a page if the values can't be read in one.
Result<void> StoredValues::write_in_place(StoredPlace& place, const detail::Value& first,
                                          std::size_t count, std::uint32_t& index) {
  const FamilyLayout& layout = *place.layout;
  const BlockLayout& home = layout.blocks[place.block];
  const CopyPlan& copy = layout.schema.blocks()[place.block].copy;
  const std::uint32_t stride = stride_in_place(layout, home);
  const bool is_indexed = home.home == BlockLayout::Home::record;
  const std::uint32_t reach =
      std::min(layout.backend.traits.largest_page,
               is_indexed ? layout.backend.limits.storage.max_range : max_page_bytes);
  if (stride < copy.padded_size() || stride == 0 || count > reach / stride) return {};
  const auto room = pages_.allocate(static_cast<std::uint32_t>(count) * stride, stride, reach);
  if (!room) return room.error();
  pack_each(copy, room->bytes(), stride, first, count);
  place.window = {room->page, 0, is_indexed ? std::min(room->page->size, reach) : home.size};
  place.stride = stride;
  index = room->offset / stride;
  return {};
}

Result<detail::StoredValue> StoredValues::store_array(const FamilyLayout& layout,
                                                      std::uint32_t block,
                                                      const detail::Value& value) {
  const BlockLayout& home = layout.blocks[block];
  if (home.is_writable) {
    return fail(ErrorCode::unsupported, "a shader may write block '", layout.name_of(block),
                "', so each draw needs its own runtime array; declare it readonly to store one");
  }
  const CopyPlan& copy = layout.schema.blocks()[block].copy;
  const Items items = copy.items_in(value.data, *value.type);
  PackedValue packed;
  if (auto written =
          arrays_.write(layout, block, value.data, items, ArrayStream::Lifetime::one_call, packed);
      !written)
    return written.error();
  StoredPlace place{.layout = &layout, .block = block, .window = packed.place, .size = packed.size};
  if (home.is_pooled) {
    std::byte* const field = allocate_copy(home.size, 16);
    std::memset(field, 0, home.size);
    write_pooled_field(layout, block, value.data, items.count, place.window.offset, field);
    place.field = field;
  }
  return detail::StoredValue{.place = keep(place)};
}

void StoredValues::rewind(Tick now) {
  copies_.rewind(now);
  newest_.clear();
}

void pack_each(const CopyPlan& copy, std::byte* to, std::uint32_t stride,
               const detail::Value& first, std::size_t count) {
  const auto* from = static_cast<const std::byte*>(first.data);
  const std::size_t size = first.type->size;
  if (copy.is_verbatim() && size == stride) {
    std::memcpy(to, from, count * size);  // Streaming stores measured no faster.
    return;
  }
  for (std::size_t i = 0; i < count; ++i) {
    detail::prefetch_later(from + i * size, size);
    copy.pack_padded(to + i * stride, from + i * size);
  }
}

}  // namespace ferry
