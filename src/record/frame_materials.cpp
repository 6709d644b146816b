#include "record/frame_materials.hpp"

#include <algorithm>

#include "align.hpp"
#include "message.hpp"

namespace ferry {

FrameMaterials::FrameMaterials(const FamilyLayout& layout, PageAllocator& pages,
                               LinearAllocator& memory)
    : layout_(layout),
      pages_(pages),
      memory_(memory),
      stride_(layout.material_layout->rows.stride),
      row_size_(layout.row_size()),
      row_textures_(layout.row_textures()),
      first_texture_(layout.first_row_texture),
      elements_size_(align_up(4 * row_textures_, 16)),
      elements_offset_(row_textures_ != 0 ? layout.material_layout->array->elements_offset : 0) {}

std::uint32_t FrameMaterials::capacity_of(std::uint32_t size_class) const {
  return layout_.material_table->capacity_of(size_class) * row_textures_;
}

Result<void> FrameMaterials::reserve(std::uint32_t count) {
  if (const std::uint32_t most = layout_.material_table->most_rows(); count > most) {
    return fail(ErrorCode::limit_exceeded, "one call can't draw ", count,
                " materials; the material table holds ", most);
  }
  auto reserved = end_row_ - next_row_ < count ? reserve_rows(count) : Result<void>();
  if (reserved && row_textures_ != 0) reserved = reserve_textures(count * row_textures_);
  return reserved ? reserved : within(reserved.error(), "a material");
}

Result<void> FrameMaterials::reserve_rows(std::uint32_t count) {
  constexpr std::uint32_t largest_stretch = 16U << 10;
  const BufferLimits& storage = layout_.backend.limits.storage;
  count = std::max(count, std::min(rows_to_take_, largest_stretch / stride_));
  rows_to_take_ = std::min(2 * rows_to_take_, largest_stretch);
  // The descriptor spans the page where it can, so only a new page takes another descriptor set.
  auto place = memory_.allocate(count * stride_, stride_);
  const bool is_in_range = place && place->offset + place->size <= storage.max_range;
  if (place && !is_in_range)
    place = memory_.allocate(count * stride_, std::max(storage.alignment, 32U));
  if (!place) return place.error();
  rows_ = is_in_range ? Placement{place->page, 0, std::min(place->page->size, storage.max_range)}
                      : *place;
  first_row_ = rows_.bytes();
  next_row_ = (place->offset - rows_.offset) / stride_;
  end_row_ = next_row_ + count;
  return {};
}

Result<void> FrameMaterials::reserve_textures(std::uint32_t count) {
  reserved_ = std::max(reserved_, outgrown_ + elements_.size() + count);
  for (; capacity_of(current_) - elements_.size() < count; ++current_) {
    outgrown_ += elements_.size();
    elements_.clear();
  }
  if (current_ >= arrays_.size()) arrays_.resize(current_ + 1);
  std::unique_ptr<BindlessArray>& array = arrays_[current_].array;
  capacity_ = 0;
  if (!array) {
    auto made = pages_.with_retry(
        [&] { return layout_.backend.create_bindless_array(layout_, capacity_of(current_)); });
    if (!made) return made.error();
    array = *std::move(made);
  }
  textures_ = array->handle();
  capacity_ = capacity_of(current_);
  return {};
}

FERRY_DETAIL_NOINLINE std::uint32_t FrameMaterials::add_texture(const Descriptor* textures,
                                                                std::uint32_t place) {
  arrays_[current_].array->write(elements_.size(), {textures + place, 1},
                                 {textures, row_textures_});
  const auto& [sampler, view, layout] = textures[place].words;
  return elements_.find_or_add(sampler, view, layout);
}

// The rows that are left are given up, since the memory that a recorder took is flushed only once.
void FrameMaterials::publish() {
  end_row_ = next_row_;
  rows_to_take_ = 1;
  for (std::uint32_t size = first_; size <= current_ && size < arrays_.size(); ++size) {
    if (arrays_[size].array) arrays_[size].array->publish();
  }
}

// The next frame starts in an array that would have held this one, since a change of array ends a
// run of merged draws.
void FrameMaterials::rewind(Tick now, Tick cutoff) {
  for (std::uint32_t size = 0; size < arrays_.size(); ++size) {
    if (reserved_ != 0 && size >= first_ && size <= current_) arrays_[size].last_used = now;
    if (arrays_[size].last_used < cutoff) arrays_[size].array.reset();
  }
  const std::uint32_t most = layout_.material_table->most_rows() * row_textures_;
  const std::uint32_t needed =
      std::min(std::max(reserved_, outgrown_ + elements_.size() + row_textures_), most);
  std::uint32_t next = 0;
  while (capacity_of(next) < needed) ++next;
  if (next < first_) elements_ = {};
  first_ = current_ = next;
  elements_.clear();
  capacity_ = outgrown_ = reserved_ = 0;
}

}  // namespace ferry
