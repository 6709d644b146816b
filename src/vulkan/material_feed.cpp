#include "vulkan/material_feed.hpp"

#include <algorithm>

#include "message.hpp"

namespace ferry::vk {

MaterialFeed::MaterialFeed(const Family& family, Supply& supply)
    : family_(family), format_(family.table->format()), supply_(supply) {}

void MaterialFeed::begin() {
  given_.assign(format_.textures, {});
  written_.bytes.clear();
}

void MaterialFeed::end() {
  if (view_.rows) ++view_.rows->readers_ended;
  view_ = {};
}

Result<void> MaterialFeed::publish() {
  for (const FrameShelf& each : frame_shelves_) {
    if (auto published = each.shelf->publish(); !published) return published;
  }
  return {};
}

void MaterialFeed::rewind(Tick now, Tick cutoff) {
  held_.clear();
  current_ = 0;
  for (FrameShelf& each : frame_shelves_) {
    if (std::exchange(each.used, 0) != 0) each.last_used = now;
  }
  while (!frame_shelves_.empty() && frame_shelves_.back().last_used < cutoff)
    frame_shelves_.pop_back();
}

bool MaterialFeed::give(std::uint32_t texture, const Descriptor& object) {
  return !same_handles(std::exchange(given_[texture], object), object);
}

void MaterialFeed::catch_up() {
  const bool begins = !view_.rows;
  view_ = family_.table->view();
  if (begins) ++view_.rows->readers_begun;
  if (held_.empty() || held_.back() != view_.shelf) held_.push_back(view_.shelf);
}

bool MaterialFeed::takes_whole_row(const GivenValues& values) const {
  const auto is_in_row = [&](const ResourceElement& part) {
    const auto block = family_.schema.block_of(part.resource);
    return block ? family_.deliveries[*block].in_table : family_.is_in_array(part.resource);
  };
  for (std::uint32_t block = 0; block < family_.deliveries.size(); ++block) {
    if (family_.deliveries[block].in_table && values.is_argument(block)) return false;
  }
  return std::ranges::none_of(values.overridden(), is_in_row);
}

Result<void> MaterialFeed::deliver(const Family::Member& program, const GivenValues& values,
                                   bool may_take_own, CommandWriter& writer) {
  const MaterialVersion* material = values.material();
  if (material != nullptr && material->row && may_take_own && takes_whole_row(values)) {
    if (material->row->generation > view_.generation) catch_up();
    shelf_ = view_.shelf.get();
    row_ = material->row->index;
  } else if (program.reads_table) {
    if (auto gathered = gather(program, values); !gathered) return gathered;
    if (auto written = write_gathered(); !written) return within(written.error(), "a material");
  } else {
    shelf_ = nullptr;
    row_ = 0;
  }
  if (program.array_textures.empty() || bound_ == shelf_->set()) return {};
  bound_ = shelf_->set();
  family_.layout->device().vkCmdBindDescriptorSets(
      writer.flushed(), program.bind_point, family_.layout->handle(),
      family_.table_layout->array->slot.set, 1, &bound_, 0, nullptr);
  ++writer.counts.set_binds;
  return {};
}

Result<void> MaterialFeed::gather(const Family::Member& program, const GivenValues& values) {
  gathered_.bytes.assign(format_.stride, std::byte{0});
  for (const std::uint32_t block : program.blocks) {
    if (const Family::Delivery& delivery = family_.deliveries[block]; delivery.in_table)
      std::ranges::copy(values.chosen(block).bytes(), &gathered_.bytes[delivery.record_offset]);
  }
  gathered_.textures.assign(format_.textures, {});
  const MaterialVersion* material = values.material();
  for (const std::uint32_t resource : program.array_textures) {
    const std::uint32_t texture = family_.host_locations[resource]->first;
    const bool overridden = std::ranges::count(values.overridden(), ResourceElement{resource}) != 0;
    const auto* own = material != nullptr && !overridden ? material->find(resource, 0) : nullptr;
    gathered_.textures[texture] = own != nullptr ? own->descriptor : given_[texture];
    if (!gathered_.textures[texture].given)
      return never_bound(family_.schema.resources()[resource], 0);
  }
  return {};
}

Result<void> MaterialFeed::reserve(std::uint32_t count) {
  if (count > format_.most_rows) {
    return fail(ErrorCode::limit_exceeded, "one call can't draw ", count,
                " materials; the material table holds ", format_.most_rows);
  }
  written_.bytes.clear();
  return make_room(count);
}

Result<void> MaterialFeed::make_room(std::uint32_t rows) {
  for (;; ++current_) {
    if (current_ == frame_shelves_.size()) {
      auto added = MaterialShelf::create(format_, format_.capacity_after(current_), supply_);
      if (!added) return added.error();
      frame_shelves_.push_back({*std::move(added)});
    }
    const FrameShelf& current = frame_shelves_[current_];
    if (current.shelf->capacity() - current.used >= rows) return {};
  }
}

Result<void> MaterialFeed::write_gathered() {
  if (gathered_.bytes != written_.bytes ||
      !std::ranges::equal(gathered_.textures, written_.textures, same_handles)) {
    written_.bytes.clear();
    if (auto made = make_room(1); !made) return made;
    FrameShelf& target = frame_shelves_[current_];
    target.shelf->write(target.used++, gathered_.bytes, gathered_.textures);
    std::swap(gathered_, written_);
  }
  shelf_ = frame_shelves_[current_].shelf.get();
  row_ = frame_shelves_[current_].used - 1;
  return {};
}

}  // namespace ferry::vk
