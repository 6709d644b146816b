#include "record/draw_sorter.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

#include "align.hpp"

namespace ferry {
namespace {

constexpr auto pipeline_slot = static_cast<std::uint32_t>(StateSlot::pipeline);
/// A bound group's value has this many dynamic offsets in itself.
constexpr std::uint32_t short_offsets = 3;

constexpr std::uint64_t slot_bit(std::uint32_t slot) { return std::uint64_t{1} << slot; }

bool is_same_value(const StateValue& first, const StateValue& second) {
  return ((first[0] ^ second[0]) | (first[1] ^ second[1]) | (first[2] ^ second[2])) == 0;
}

/// A counting sort of `items` into `sorted`, by ranks below `rank_count`. It keeps the order of
/// equals.
void sort_by_rank(std::span<const std::uint32_t> items, std::span<const std::uint32_t> ranks,
                  std::size_t rank_count, std::vector<std::uint32_t>& starts,
                  std::vector<std::uint32_t>& sorted) {
  starts.assign(rank_count + 1, 0);
  for (const std::uint32_t item : items) ++starts[ranks[item] + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  sorted.resize(items.size());
  for (const std::uint32_t item : items) sorted[starts[ranks[item]]++] = item;
}

}  // namespace

void DrawSorter::start() {
  wanted_ = {};
  touched_ = 0;
  forget_state();
  stream_.hold(true);
}

void DrawSorter::stop() {
  assert(runs_.empty());
  for (ContentIndex& values : long_values_) values.clear();
  stream_.hold(false);
}

void DrawSorter::forget_state() {
  recorded_ = {};
  recorded_[layout_slot] = wanted_[layout_slot];
  known_ = slot_bit(pipeline_slot);
  recent_pipelines_ = {wants_graphics_pipeline() ? wanted_[pipeline_slot][0] : 0};
}

FERRY_DETAIL_INLINE void DrawSorter::change(std::uint32_t slot, const StateValue& value) {
  const bool varies = ((varying_mask_ & slot_bit(slot)) != 0 && values_.size() < most_values) ||
                      (!runs_.empty() && !is_same_value(wanted_[slot], value) && vary(slot));
  if (varies) {
    const std::uint32_t place = place_of_[slot];
    const std::uint64_t number =
        values_.find_or_add(value[0], value[1], value[2]) ^ varying_[place].first_value;
    std::uint64_t& word = state_key_[place / 4];
    word ^= (word ^ number << place % 4 * 16) & std::uint64_t{UINT16_MAX} << place % 4 * 16;
    state_ = no_id;
  }
  wanted_[slot] = {value[0], value[1], value[2]};
  touched_ |= slot_bit(slot);
}

/// Makes room in the keys for another value of `slot`. If there is none, it drains and returns
/// false.
bool DrawSorter::vary(std::uint32_t slot) {
  if (varying_.size() == most_varying || values_.size() + 1 >= most_values) {
    drain();
    return false;
  }
  const auto [a, b, c] = wanted_[slot];
  place_of_[slot] = static_cast<std::uint8_t>(varying_.size());
  varying_.push_back({slot, values_.find_or_add(a, b, c)});
  varying_mask_ |= slot_bit(slot);
  return true;
}

std::uint32_t DrawSorter::number_in(std::uint32_t state, std::size_t place) const {
  return (states_.key(state)[place / 4] >> place % 4 * 16 & UINT16_MAX) ^
         varying_[place].first_value;
}

void DrawSorter::find_stretch(std::uint32_t first) {
  const RecordStream::Instances instances = stream_.held_instances();
  const auto goes_on = [&](const Stretch& each) {
    return each.instances == instances && (each.end == first || instances.held == nullptr);
  };
  const auto found = std::find_if(stretches_.rbegin(), stretches_.rend(), goes_on);
  stretch_ = static_cast<std::uint32_t>(stretches_.rend() - found) - 1;
  if (found != stretches_.rend()) return;
  stretch_ = static_cast<std::uint32_t>(stretches_.size());
  stretches_.push_back({instances, first, first});
}

void DrawSorter::hold(std::span<const detail::DrawRun> runs) {
  if (stretch_ == no_id) find_stretch(runs.front().first);
  stretches_[stretch_].end = runs.back().end;
  if (state_ == no_id) state_ = states_.find_or_add(state_key_[0], state_key_[1], state_key_[2]);
  const std::uint64_t place = state_ | std::uint64_t{stretch_} << 32;
  for (const detail::DrawRun& run : runs)
    runs_.emplace_back(keys_.find_or_add(run.range, run.base, place), run.first,
                       run.end - run.first);
}

void DrawSorter::draw(detail::PackedMesh mesh, std::uint32_t first_instance,
                      std::uint32_t instances) {
  // The first pipeline's draws would come first anyway.
  if ((recorded_[pipeline_slot][0] == 0 && runs_.empty()) ||
      recorded_[pipeline_slot][0] == wanted_[pipeline_slot][0]) {
    record_state();
    return encoder_.draw(mesh, first_instance, instances);
  }
  const std::uint64_t place = states_.add_unindexed(state_key_) | std::uint64_t{no_id} << 32;
  runs_.emplace_back(keys_.add_unindexed({mesh.range, mesh.base, place}), first_instance,
                     instances);
}

void DrawSorter::select(const FamilyLayout& layout, PipelineKind kind) {
  change(layout_slot,
         {reinterpret_cast<std::uintptr_t>(&layout), static_cast<std::uint64_t>(kind)});
  change(pipeline_slot, {});
  for (std::uint32_t slot = constants_slot; slot < wanted_.size(); ++slot) {
    if (wanted_[slot][0] != 0) change(slot, {});
  }
}

void DrawSorter::set_state(StateSlot slot, const StateValue& value) {
  const auto at = static_cast<std::uint32_t>(slot);
  if (at >= layout_slot || (known_ & slot_bit(at)) == 0) [[unlikely]] {
    // The draws so far need what the host left in the slot, which nothing could bring back.
    if (!runs_.empty() || at >= layout_slot) drain();
    if (at >= layout_slot) return encoder_.set_state(slot, value);
    known_ |= slot_bit(at);
    recorded_[at] = {~value[0]};
  }
  if (at == pipeline_slot && wants_graphics_pipeline() && value[0] != recent_pipelines_[0])
    recent_pipelines_ = {value[0], recent_pipelines_[0]};
  change(at, value);
}

StateValue DrawSorter::keep(std::span<const std::byte> bytes) {
  padded_.assign(align_up<std::size_t>(bytes.size(), 32), {});
  std::ranges::copy(bytes, padded_.begin());
  const auto has_size = [&](const ContentIndex& each) { return each.key_size() == padded_.size(); };
  auto values = std::ranges::find_if(long_values_, has_size);
  if (values == long_values_.end()) values = long_values_.emplace(values, padded_.size());
  const std::uint32_t hash = values->hash(padded_.data());
  const std::uint32_t number = std::min(values->find(padded_.data(), hash), values->size());
  if (number == values->size()) values->add(padded_.data(), hash);
  return {bytes.size(), 0,
          static_cast<std::uint64_t>(values - long_values_.begin()) << 32 | number};
}

const std::byte* DrawSorter::kept(const StateValue& value) const {
  return long_values_[value[2] >> 32].key(static_cast<std::uint32_t>(value[2]));
}

// The second word has the count of offsets, which for a pushed group is UINT32_MAX.
void DrawSorter::bind_group(std::uint32_t number, Handle group, const std::uint32_t* offsets,
                            std::uint32_t offset_count) {
  ++binds_asked_;
  const auto offset = [&](std::uint32_t i) {
    return std::uint64_t{i < offset_count ? offsets[i] : 0};
  };
  change(
      first_group_slot + number,
      {group, offset_count | offset(0) << 32,
       offset_count <= short_offsets ? offset(1) | offset(2) << 32
                                     : keep(std::as_bytes(std::span(offsets, offset_count)))[2]});
}

void DrawSorter::bind_pair(std::uint32_t number, Handle first, Handle second,
                           const std::uint32_t* offsets, std::uint32_t first_count,
                           std::uint32_t second_count) {
  bind_group(number, first, offsets, first_count);
  bind_group(number + 1, second, offsets + first_count, second_count);
  --binds_asked_;
}

void DrawSorter::push_constants(std::span<const std::byte> bytes) {
  change(constants_slot, keep(bytes));
}

void DrawSorter::push_group(const GroupLayout& group, const GroupContents& contents,
                            const GroupBinding* /*only*/) {
  ++binds_asked_;
  change(first_group_slot + group.number,
         {reinterpret_cast<std::uintptr_t>(&group), UINT32_MAX,
          keep({contents.bytes(), GroupContents::size_for(group)})[2]});
}

void DrawSorter::dispatch(const Groups& groups) {
  drain();
  encoder_.dispatch(groups);
}

void DrawSorter::copy(const Page& from, const Page& to, std::span<const CopyRegion> regions) {
  drain();
  encoder_.copy(from, to, regions);
}

void DrawSorter::drain() {
  if (!runs_.empty()) {
    const State last = wanted_;
    order_groups();
    place_instances();
    record_groups();
    wanted_ = last;
    touched_ |= std::exchange(varying_mask_, 0);
    varying_.clear();
    for (WordIndex* index : {&values_, &states_, &keys_}) index->clear();
    state_key_ = {};
    state_ = no_id;
    runs_.clear();
    stretches_.clear();
  }
  forget_stretch();
  reasons_.fill(nullptr);
  record_state();
  counts_.set_binds -= std::exchange(binds_asked_, 0);
}

/// Puts the groups into `order_`, and their runs into `sorted_runs_`.
void DrawSorter::order_groups() {
  ranks_.resize(keys_.size());
  // No indirect call has both indexed meshes and others, so each state has two ranks.
  for (std::uint32_t group = 0; group < keys_.size(); ++group)
    ranks_[group] = 2 * state_of(group) + static_cast<std::uint32_t>(keys_.key(group)[1] >> 32 & 1);
  spare_order_.resize(keys_.size());
  std::iota(spare_order_.begin(), spare_order_.end(), 0);
  sort_by_rank(spare_order_, ranks_, std::size_t{2} * states_.size(), starts_, order_);

  if ((varying_mask_ & slot_bit(pipeline_slot)) != 0) {
    // A pipeline ranks by its first draw, whenever it was first given.
    pipeline_ranks_.assign(values_.size(), no_id);
    std::uint32_t pipelines = 0;
    for (std::uint32_t& rank : ranks_) {
      std::uint32_t& own = pipeline_ranks_[number_in(rank / 2, place_of_[pipeline_slot])];
      if (own == no_id) own = pipelines++;
      rank = own;
    }
    std::swap(order_, spare_order_);
    sort_by_rank(spare_order_, ranks_, pipelines, starts_, order_);
  }

  places_.assign(keys_.size(), {});
  for (const HeldRun& run : runs_) ++places_[run.group].count;
  std::uint32_t start = 0;
  for (const std::uint32_t group : order_) start += std::exchange(places_[group], {start, 0}).count;
  sorted_runs_.resize(runs_.size());
  for (const HeldRun& run : runs_) {
    Run& place = places_[run.group];
    sorted_runs_[place.first + place.count++] = {run.first, run.count};
  }
}

/// Makes `state` the one that is wanted, and returns the slots that this changes.
std::uint64_t DrawSorter::want(std::uint32_t state) {
  std::uint64_t changed = 0;
  for (std::size_t place = 0; place < varying_.size(); ++place) {
    const StateValue& value = values_.key(number_in(state, place));
    StateValue& wanted = wanted_[varying_[place].slot];
    if (is_same_value(wanted, value)) continue;
    wanted = value;
    changed |= slot_bit(varying_[place].slot);
  }
  touched_ |= changed;
  return changed;
}

std::uint64_t& DrawSorter::reason_for_change(std::uint64_t slots) {
  RunEnds& ends = counts_.run_ends;
  if (slots == 0) return ends.flush;
  if ((slots & slot_bit(layout_slot)) != 0) return ends.pipeline;
  for (; slots != 0; slots &= slots - 1) {
    const auto slot = static_cast<std::uint32_t>(std::countr_zero(slots));
    if (slot < layout_slot) return reason_for(static_cast<StateSlot>(slot), ends);
    if (std::uint64_t* reason =
            reasons_[slot == constants_slot ? constants : slot - first_group_slot])
      return *reason;
  }
  return ends.memory;
}

/// Copies the held instances to their pages, which leaves each of their groups one run. This comes
/// before any command, since a driver's call would part the writes to a line of mapped memory.
void DrawSorter::place_instances() {
  stream_.claim_links();
  for (const std::uint32_t group : order_) {
    const auto number = static_cast<std::uint32_t>(keys_.key(group)[2] >> 32);
    if (number == no_id || stretches_[number].instances.held == nullptr) continue;
    const auto [held, page, stride, size] = stretches_[number].instances;
    const std::uint32_t first = stretches_[number].next;
    std::uint32_t next = first;
    for (const Run& run : runs_of(group)) {
      std::byte* const to = page + std::size_t{next} * stride;
      const std::byte* const from = held + std::size_t{run.first} * stride;
      if (run.count != 1) {
        std::memcpy(to, from, std::size_t{run.count - 1} * stride + size);
      } else if (size == sizeof(DrawLink)) {
        std::memcpy(to, from, sizeof(DrawLink));
      } else {
        detail::copy_vectors(to, from, size);
      }
      next += run.count;
    }
    stretches_[number].next = next;
    sorted_runs_[places_[group].first] = {first, next - first};
    places_[group].count = 1;
  }
}

void DrawSorter::record_groups() {
  const std::uint64_t draws_before = counts_.draws;
  // A draw that went straight through may have left the commands in a later state.
  touched_ |= varying_mask_;
  std::uint32_t state = no_id;
  for (const std::uint32_t group : order_) {
    if (std::exchange(state, state_of(group)) != state_of(group)) {
      const std::uint64_t changed = want(state);
      if (!draws_.empty()) writer_.write(draws_, reason_for_change(changed));
      draws_.clear();
      record_state();
    }
    add_draws(group);
  }
  if (!draws_.empty()) writer_.write(draws_, counts_.run_ends.flush);
  draws_.clear();
  counts_.draws_reordered += counts_.draws - draws_before;
}

void DrawSorter::add_draws(std::uint32_t group) {
  const WordIndex::Key& key = keys_.key(group);
  const detail::PackedMesh mesh(key[0], key[1]);
  const std::span<const Run> runs = runs_of(group);
  if (key[2] >> 32 == no_id) return encoder_.draw(mesh, runs.front().first, runs.front().count);
  const std::size_t own = draws_.size();
  for (const Run& run : runs) {
    if (draws_.size() == own || draws_.back().end != run.first)
      draws_.push_back({mesh.range, run.first, run.first, mesh.base});
    draws_.back().end += run.count;
  }
}

void DrawSorter::record_state() {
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
  // they all come before the pipeline, whichever of them changed.
  const std::uint64_t with_pipeline = (known_ & dynamic_state_slots) | slot_bit(pipeline_slot);
  bool binds_pipeline = false;
  for (std::uint64_t rest = touched_ & with_pipeline; rest != 0; rest &= rest - 1)
    binds_pipeline |= differs(static_cast<std::uint32_t>(std::countr_zero(rest)));
  if (binds_pipeline) {
    // Older drivers skip the bind of a pipeline that is bound already, and with it its own state.
    const Handle other =
        recent_pipelines_[recent_pipelines_[0] == wanted_[pipeline_slot][0] ? 1 : 0];
    if (!differs(pipeline_slot) && wants_graphics_pipeline() && other != 0)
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

void DrawSorter::record_slot(std::uint32_t slot) {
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
  encoder_.bind_group(
      slot - first_group_slot, value[0],
      count <= short_offsets ? offsets.data() : reinterpret_cast<const std::uint32_t*>(kept(value)),
      count);
}

}  // namespace ferry
