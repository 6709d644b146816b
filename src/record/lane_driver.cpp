#include "record/lane_driver.hpp"

#include <cstring>

#include "record/links.hpp"

namespace ferry {

void LaneDriver::aim(std::byte* records, std::uint32_t stride, std::uint32_t first,
                     std::uint32_t room) {
  lane_.records = records;
  lane_.stride = stride;
  lane_.next = lane_.first = first;
  lane_.end = first + room;
  lane_.run = nullptr;
  lane_.materials = {};
  first_link_.reset();
}

void LaneDriver::aim_at_records(std::uint32_t stride, bool merging) {
  const Placement rest = pages_.per_draw.rest_of_page(stride);
  filled_ = stride;
  page_offset_ = rest.offset;
  aim(rest.bytes(), stride, rest.offset / stride, rest.size / stride);
  if (!merging) return;
  lane_.run = runs_.last();
  lane_.last_run = runs_.last_possible();
}

void LaneDriver::aim_at_buffer(const Placement& rest, std::uint32_t stride, std::uint32_t filled) {
  filled_ = filled;
  page_offset_ = rest.offset;
  aim(rest.bytes(), stride, 0, rest.size / stride);
}

void LaneDriver::aim_at_scratch(std::uint32_t size, std::uint32_t copied) {
  scratch_.resize(size);
  aim(scratch_.data(), 0, 0, UINT32_MAX);
  detail::Lane::Argument& argument = lane_.arguments[written_argument_];
  argument.is_borrowed = !argument.repacks && written_size_ >= copied;
  lane_.borrowed = scratch_.data();
}

void LaneDriver::link_records(std::uint32_t material_row, bool row_varies) {
  constexpr std::uint32_t link_size = sizeof(DrawLink);
  const Placement rest = pages_.links.rest_of_page(link_size);
  std::uint32_t room = std::min(lane_.end - lane_.first, rest.size / link_size);
  if (row_varies) {
    material_rows_.resize(most_material_rows);
    room = std::min(room, most_material_rows);
    lane_.materials = {material_rows_.data(), material_row};
  }
  first_link_ = {lane_.first, material_row};
  lane_.next = lane_.first = rest.offset / link_size;
  lane_.end = lane_.first + room;
}

void LaneDriver::open(const void* signature) {
  signature_ = signature;
  if (!tables_->empty()) return;
  lane_.open_for = signature;
  if (lane_.run != nullptr &&
      std::ranges::none_of(std::span(lane_.arguments).first(argument_count_),
                           &detail::Lane::Argument::repacks)) {
    lane_.merges_verbatim_for = signature;
  }
}

std::uint32_t LaneDriver::close() {
  signature_ = nullptr;
  lane_.open_for = nullptr;
  lane_.merges_verbatim_for = nullptr;
  const std::uint32_t draws = lane_.next - lane_.first;
  if (draws == 0) return 0;
  if (lane_.stride != 0) pages_.per_draw.claim(offset_of_next(), draws * filled_);
  if (lane_.run != nullptr) runs_.take_back(lane_.run, lane_.next);
  if (first_link_) write_links(draws);
  return draws;
}

// All at once, since a second stream of small stores between the records would leave in parts.
void LaneDriver::write_links(std::uint32_t count) {
  constexpr std::uint32_t link_size = sizeof(DrawLink);
  const Placement rest = pages_.links.rest_of_page(link_size);
  std::byte* const links = rest.bytes();
  const std::uint32_t* const rows = lane_.materials.rows;
  const auto [record, material] = *first_link_;
  for (std::uint32_t i = 0; i < count; ++i)
    write_link(links + std::size_t{i} * link_size,
               {record + i, rows != nullptr ? rows[i] : material});
  pages_.links.claim(rest.offset + count * link_size, count * link_size);
}

bool LaneDriver::serves_but_for(std::size_t changed, std::span<const Value> arguments,
                                const void* signature) const {
  if (signature != signature_ || lane_.next == lane_.end || !tables_->all_unchanged()) return false;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::byte* repeated = lane_.arguments[i].repeated;
    if (i != changed && repeated != nullptr &&
        std::memcmp(repeated, arguments[i].data, arguments[i].type->size) != 0)
      return false;
  }
  return true;
}

void LaneDriver::repeat(std::size_t index, const Value& value) {
  const auto* bytes = static_cast<const std::byte*>(value.data);
  repeated_[index].assign(bytes, bytes + value.type->size);
  lane_.arguments[index] = {.repeated = repeated_[index].data()};
}

void LaneDriver::write(std::span<const Value> arguments) {
  std::byte* const record = lane_.next_record();
  if (lane_.materials.rows != nullptr)
    lane_.materials.rows[lane_.next - lane_.first] = lane_.materials.repeated_row;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const detail::Lane::Argument& argument = lane_.arguments[i];
    if (argument.is_borrowed) {
      lane_.borrowed = arguments[i].data;
    } else if (argument.repeated == nullptr) {
      argument.plan->pack_padded(record + argument.offset, arguments[i].data);
    }
  }
}

}  // namespace ferry
