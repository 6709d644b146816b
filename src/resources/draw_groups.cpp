#include "resources/draw_groups.hpp"

#include <bit>
#include <cassert>

namespace ferry {

void SlotRanges::assign(std::uint32_t member, std::uint32_t owner) {
  if (member >= homes_.size()) homes_.resize(member + 1);
  outdated.add(member);
  if (homes_[member].owner == owner) return;
  const Home old = std::exchange(homes_[member], {owner});
  if (old.owner != no_id) {
    assert(old.slot != no_id);
    Range& range = ranges_[old.owner];
    if (const std::uint32_t last = range.first + --range.size; last != old.slot)
      put(slots_[last], old.slot);
    resized.add(old.owner);
  }
  if (owner == no_id) return;
  if (owner >= ranges_.size()) ranges_.resize(owner + 1);
  ++ranges_[owner].arriving;
  arriving_.push_back(member);
  resized.add(owner);
}

void SlotRanges::put(std::uint32_t member, std::uint32_t slot) {
  slots_[slot] = member;
  homes_[member].slot = slot;
  outdated.add(member);
}

void SlotRanges::move(Range& range, std::uint32_t capacity) {
  const auto free_of = [this](std::uint32_t size) -> auto& {
    return free_[static_cast<std::size_t>(std::countr_zero(size))];
  };
  std::uint32_t first = extent();
  if (capacity != 0 && !free_of(capacity).empty()) {
    first = free_of(capacity).back();
    free_of(capacity).pop_back();
  } else {
    slots_.resize(first + capacity);
  }
  for (std::uint32_t i = 0; i < range.size; ++i) put(slots_[range.first + i], first + i);
  if (range.capacity != 0) free_of(range.capacity).push_back(range.first);
  range.first = first;
  range.capacity = capacity;
}

void SlotRanges::settle() {
  for (const std::uint32_t owner : resized.all()) {
    Range& range = ranges_[owner];
    const std::uint32_t size = range.size + std::exchange(range.arriving, 0);
    if (size > range.capacity || size <= range.capacity / 4)
      move(range, size != 0 ? std::bit_ceil(size) : 0);
  }
  for (const std::uint32_t member : arriving_) {
    Range& range = ranges_[homes_[member].owner];
    put(member, range.first + range.size++);
  }
  arriving_.clear();
}

void DrawGroups::uncount(std::uint32_t place) {
  if (const std::uint32_t command = instances.owner_of(place); command != no_id)
    --draw_counts_[commands.owner_of(command)];
}

void DrawGroups::put(std::uint32_t place, const Key& key, const Mesh& mesh) {
  uncount(place);
  const std::uint32_t group = groups_.find_or_add(key);
  draw_counts_.resize(groups_.extent());
  ++draw_counts_[group];
  const std::uint32_t command = is_instanced ? command_keys_.find_or_add({group, mesh}) : place;
  instances.assign(place, command);
  commands.assign(command, group);
}

void DrawGroups::erase(std::uint32_t place) {
  uncount(place);
  instances.assign(place, no_id);
}

void DrawGroups::settle() {
  instances.settle();
  for (const std::uint32_t command : instances.resized.all()) {
    commands.outdated.add(command);
    if (!instances.members(command).empty()) continue;
    commands.assign(command, no_id);
    if (is_instanced) command_keys_.erase(command);
  }
  commands.settle();
  for (const std::uint32_t group : commands.resized.all()) {
    if (draw_counts_[group] == 0) groups_.erase(group);
  }
  instances.resized.clear();
  commands.resized.clear();
}

}  // namespace ferry
