#include "record/lane_driver.hpp"

#include <cstring>

namespace ferry {

void LaneDriver::aim_at_records(std::uint32_t stride, bool merging) {
  const Placement rest = pages_.rest_of_page(stride);
  const std::uint32_t room = rest.size / stride;
  filled_ = lane_.stride = stride;
  page_offset_ = 0;
  lane_.run = merging ? runs_.last() : nullptr;
  lane_.records = rest.page->bytes;
  lane_.next = rest.offset / stride;
  lane_.end = lane_.next + (merging ? std::min(room, runs_.room()) : room);
}

void LaneDriver::aim_at_buffer(const Placement& rest, std::uint32_t stride, std::uint32_t filled) {
  filled_ = filled;
  page_offset_ = rest.offset;
  lane_.run = nullptr;
  lane_.records = rest.bytes();
  lane_.stride = stride;
  lane_.next = 0;
  lane_.end = rest.size / stride;
}

void LaneDriver::aim_at_scratch(std::uint32_t size) {
  scratch_.resize(size);
  lane_.run = nullptr;
  lane_.records = scratch_.data();
  lane_.stride = 0;
  lane_.next = 0;
  lane_.end = UINT32_MAX;
}

void LaneDriver::open(const void* signature) {
  first_ = lane_.next;
  signature_ = signature;
  if (!tables_->empty()) return;
  lane_.open_for = signature;
  const auto repacks = [](const detail::Lane::Argument& each) { return each.repack != nullptr; };
  if (lane_.run != nullptr &&
      std::ranges::none_of(std::span(lane_.arguments).first(argument_count_), repacks)) {
    lane_.merges_verbatim_for = signature;
  }
}

std::uint32_t LaneDriver::close() {
  signature_ = nullptr;
  lane_.open_for = nullptr;
  lane_.merges_verbatim_for = nullptr;
  const std::uint32_t draws = lane_.next - first_;
  if (draws == 0) return 0;
  if (lane_.stride != 0) pages_.claim(offset_of_next(), draws * filled_);
  if (lane_.run != nullptr) runs_.take_back(lane_.run, lane_.next);
  return draws;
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
  std::byte* const record = lane_.records + std::size_t{lane_.next} * lane_.stride;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const auto& [repeated, repack, offset] = lane_.arguments[i];
    if (repeated != nullptr) continue;
    if (repack != nullptr) {
      repack->pack(record + offset, arguments[i].data);
    } else {
      std::memcpy(record + offset, arguments[i].data, arguments[i].type->size);
    }
  }
}

}  // namespace ferry
