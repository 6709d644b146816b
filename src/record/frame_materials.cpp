#include "record/frame_materials.hpp"

#include <algorithm>

#include "message.hpp"

namespace ferry {

FrameMaterials::FrameMaterials(const FamilyLayout& layout, PageAllocator& pages)
    : layout_(layout),
      pages_(pages),
      row_size_(layout.row_size()),
      index_(layout.row_contents_size) {}

Result<void> FrameMaterials::reserve(std::uint32_t count) {
  const MaterialTable& table = *layout_.material_table;
  if (count > table.most_rows()) {
    return fail(ErrorCode::limit_exceeded, "one call can't draw ", count,
                " materials; the material table holds ", table.most_rows());
  }
  needed_ = std::max(needed_, index_.size() + count);
  for (; table.capacity_of(current_) - index_.size() < count; ++current_) index_.clear();
  if (current_ >= buffers_.size()) buffers_.resize(current_ + 1);
  if (buffers_[current_].buffer) return {};
  auto made = layout_.material_table->create_buffer(current_, pages_);
  if (!made) return made.error();
  buffers_[current_].buffer = *std::move(made);
  return {};
}

Result<std::uint32_t> FrameMaterials::add(const Descriptor* contents, std::uint32_t hash) {
  if (auto reserved = reserve(1); !reserved) return within(reserved.error(), "a material");
  const std::uint32_t row = index_.size();
  const auto* bytes = reinterpret_cast<const std::byte*>(contents);
  buffers_[current_].buffer->write(row, {bytes, row_size_},
                                   {contents + layout_.first_row_texture, layout_.row_textures()});
  index_.add(bytes, hash);
  return row;
}

Result<void> FrameMaterials::publish() {
  for (std::uint32_t size = first_; size <= current_ && size < buffers_.size(); ++size) {
    if (!buffers_[size].buffer) continue;
    if (auto published = buffers_[size].buffer->publish(); !published) return published;
  }
  return {};
}

// The next frame starts in a buffer that would have held this one, since a change of buffer ends a
// run of merged draws.
void FrameMaterials::rewind(Tick now, Tick cutoff) {
  for (std::uint32_t size = 0; size < buffers_.size(); ++size) {
    if (needed_ != 0 && size >= first_ && size <= current_) buffers_[size].last_used = now;
    if (buffers_[size].last_used < cutoff) buffers_[size].buffer.reset();
  }
  const MaterialTable& table = *layout_.material_table;
  const std::uint32_t needed = std::min(std::exchange(needed_, 0), table.most_rows());
  std::uint32_t next = 0;
  while (table.capacity_of(next) < needed) ++next;
  if (next < first_) index_.release();
  first_ = current_ = next;
  index_.clear();
}

}  // namespace ferry
