#include "record/state_tracker.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "align.hpp"

namespace ferry {

void StateTracker::start() {
  wanted_ = {};
  touched_ = 0;
  forget();
  forget_pipelines();
}

void StateTracker::stop() {
  for (ContentIndex& values : long_values_) values.clear();
}

// The host can leave nothing that a draw needs in the pipeline's slot, or in those of bindings.
void StateTracker::forget() {
  recorded_ = {};
  recorded_[layout_slot] = wanted_[layout_slot];
  known_ = slot_bit(pipeline_slot) | ~(slot_bit(layout_slot) - 1);
}

/// Returns the third word of a value that stands for `bytes`.
std::uint64_t StateTracker::keep(std::span<const std::byte> bytes) {
  padded_.assign(align_up<std::size_t>(bytes.size(), 32), {});
  std::ranges::copy(bytes, padded_.begin());
  const auto has_size = [&](const ContentIndex& each) { return each.key_size() == padded_.size(); };
  auto values = std::ranges::find_if(long_values_, has_size);
  if (values == long_values_.end()) values = long_values_.emplace(values, padded_.size());
  const std::uint32_t hash = values->hash(padded_.data());
  const std::uint32_t number = std::min(values->find(padded_.data(), hash), values->size());
  if (number == values->size()) values->add(padded_.data(), hash);
  return static_cast<std::uint64_t>(values - long_values_.begin()) << 32 | number;
}

const std::byte* StateTracker::kept(const StateValue& value) const {
  return long_values_[value[2] >> 32].key(static_cast<std::uint32_t>(value[2]));
}

StateValue StateTracker::value_of(Handle group, const std::uint32_t* offsets,
                                  std::uint32_t offset_count) {
  StateValue value = short_value(group, offsets, offset_count);
  if (offset_count > most_short_offsets)
    value[2] = keep(std::as_bytes(std::span(offsets, offset_count)));
  return value;
}

StateValue StateTracker::value_of(const GroupLayout& pushed, const GroupContents& contents) {
  return {reinterpret_cast<std::uintptr_t>(&pushed), UINT32_MAX,
          keep({contents.bytes(), GroupContents::size_for(pushed)})};
}

StateValue StateTracker::value_of(std::span<const std::byte> constants) {
  return {constants.size(), 0, keep(constants)};
}

/// A pipeline besides the wanted one that can be bound before `state`, or 0. It overwrites no state
/// that a later draw needs, since the host bound it before all of those too.
Handle StateTracker::other_pipeline(std::uint32_t state) const {
  const EarlyPipeline& other =
      early_pipelines_[early_pipelines_[0].handle == wanted_[pipeline_slot][0] ? 1 : 0];
  return wants_graphics_pipeline() && other.state <= state ? other.handle : 0;
}

void StateTracker::record(std::uint64_t dynamic, std::uint32_t state) {
  const auto differs = [&](std::uint32_t slot) {
    return !is_same_value(wanted_[slot], recorded_[slot]);
  };
  if ((touched_ & slot_bit(layout_slot)) != 0 && differs(layout_slot)) {
    record_slot(layout_slot);
    recorded_[pipeline_slot] = {};
    std::fill(recorded_.begin() + constants_slot, recorded_.end(), StateValue{});
    touched_ |= ~(slot_bit(constants_slot) - 1) | slot_bit(pipeline_slot);
  }
  // A pipeline overwrites each state that it does not list as dynamic, and forbids setting it. So
  // they all come before the pipeline if one changed that may be such a state.
  known_dynamic_ = (dynamic & dynamic_state_slots) | (differs(pipeline_slot) ? 0 : known_dynamic_);
  const std::uint64_t with_pipeline =
      (known_ & dynamic_state_slots & ~known_dynamic_) | slot_bit(pipeline_slot);
  bool binds_pipeline = false;
  for (std::uint64_t rest = touched_ & with_pipeline; rest != 0; rest &= rest - 1)
    binds_pipeline |= differs(static_cast<std::uint32_t>(std::countr_zero(rest)));
  if (binds_pipeline) {
    // Older drivers skip the bind of a pipeline that is bound already, and with it its own state.
    if (const Handle other = other_pipeline(state);
        other != 0 && (known_ & dynamic_state_slots) != 0 &&
        encoder_.last_graphics_pipeline() == wanted_[pipeline_slot][0])
      encoder_.set_state(StateSlot::pipeline, {other});
    for (std::uint64_t rest = known_ & dynamic_state_slots; rest != 0; rest &= rest - 1)
      record_slot(static_cast<std::uint32_t>(std::countr_zero(rest)));
    record_slot(pipeline_slot);
  }
  for (std::uint64_t rest = std::exchange(touched_, 0) & ~with_pipeline; rest != 0;
       rest &= rest - 1) {
    const auto slot = static_cast<std::uint32_t>(std::countr_zero(rest));
    if (differs(slot)) record_slot(slot);
  }
}

void StateTracker::record_slot(std::uint32_t slot) {
  const StateValue& value = wanted_[slot];
  if (value[0] == 0 && (slot == pipeline_slot || slot >= layout_slot)) return;
  recorded_[slot] = value;
  if (slot < layout_slot) return encoder_.set_state(static_cast<StateSlot>(slot), value);
  const auto address = static_cast<std::uintptr_t>(value[0]);
  if (slot == layout_slot)
    return encoder_.select(*reinterpret_cast<const FamilyLayout*>(address),
                           static_cast<PipelineKind>(value[1]));
  if (slot == constants_slot) return encoder_.push_constants({kept(value), address});
  ++counts_.set_binds;
  const auto count = static_cast<std::uint32_t>(value[1]);
  if (count == UINT32_MAX) {
    const auto& group = *reinterpret_cast<const GroupLayout*>(address);
    pushed_.assign(group, kept(value));
    return encoder_.push_group(group, pushed_, nullptr);
  }
  const std::array offsets{static_cast<std::uint32_t>(value[1] >> 32),
                           static_cast<std::uint32_t>(value[2]),
                           static_cast<std::uint32_t>(value[2] >> 32)};
  encoder_.bind_group(slot - group_slot(0), value[0],
                      count <= most_short_offsets
                          ? offsets.data()
                          : reinterpret_cast<const std::uint32_t*>(kept(value)),
                      count);
}

}  // namespace ferry
