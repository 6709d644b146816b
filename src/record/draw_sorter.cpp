#include "record/draw_sorter.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

#include "align.hpp"

namespace ferry {
namespace {

constexpr auto pipeline_slot = static_cast<std::uint32_t>(StateSlot::pipeline);
constexpr std::size_t mesh_words = 2;
/// The second of them has room above the mesh, for one more than the number of a group's stretch.
constexpr std::uint64_t first_stretch = std::uint64_t{1} << 34;
/// A bound group's value has this many dynamic offsets in itself.
constexpr std::uint32_t short_offsets = 3;

constexpr std::uint64_t slot_bit(std::uint32_t slot) { return std::uint64_t{1} << slot; }

bool is_same_value(const StateValue& first, const StateValue& second) {
  return ((first[0] ^ second[0]) | (first[1] ^ second[1]) | (first[2] ^ second[2])) == 0;
}

std::size_t key_size_for(std::size_t slots) {
  return align_up<std::size_t>(8 * mesh_words + sizeof(StateValue) * slots, 32);
}

/// The value that a key has for its `varying`th slot.
StateValue value_in(const std::byte* key, std::size_t varying) {
  StateValue value;
  std::memcpy(&value, key + 8 * mesh_words + varying * sizeof value, sizeof value);
  return value;
}

std::uint32_t find_or_add(ContentIndex& index, const std::byte* key) {
  const std::uint32_t hash = index.hash(key);
  const std::uint32_t number = index.find(key, hash);
  if (number != ContentIndex::absent) return number;
  index.add(key, hash);
  return index.size() - 1;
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
  keys_.clear(key_size_for(0));
  stream_.hold(true);
}

void DrawSorter::stop() {
  assert(groups_.empty());
  for (ContentIndex& values : long_values_) values.clear();
  stream_.hold(false);
}

void DrawSorter::forget_state() {
  recorded_ = {};
  recorded_[layout_slot] = wanted_[layout_slot];
  known_ = slot_bit(pipeline_slot);
}

FERRY_DETAIL_INLINE void DrawSorter::change(std::uint32_t slot, const StateValue& value) {
  if ((varying_mask_ & slot_bit(slot)) == 0 && !groups_.empty() &&
      !is_same_value(wanted_[slot], value))
    add_varying(slot);
  wanted_[slot] = {value[0], value[1], value[2]};
  touched_ |= slot_bit(slot);
}

// All the draws so far have the slot's present value. This happens at most once for each slot.
void DrawSorter::add_varying(std::uint32_t slot) {
  const std::size_t words = mesh_words + 3 * varying_.size();
  varying_.push_back(slot);
  varying_mask_ |= slot_bit(slot);
  std::swap(keys_, spare_keys_);
  keys_.clear(key_size_for(varying_.size()));
  const std::byte* const key = make_key();
  for (std::uint32_t group = 0; group < groups_.size(); ++group) {
    std::memcpy(key_.data(), spare_keys_.key(group), 8 * words);
    groups_[group].merges ? keys_.add(key, keys_.hash(key)) : keys_.add_unindexed(key);
  }
}

/// Puts the present state into `key_`, after the words of the mesh.
FERRY_DETAIL_INLINE const std::byte* DrawSorter::make_key() {
  std::uint64_t* word = &key_[mesh_words];
  for (const std::uint32_t slot : varying_) {
    for (const std::uint64_t each : wanted_[slot]) *word++ = each;
  }
  std::fill_n(word, 3, 0);
  return reinterpret_cast<const std::byte*>(key_.data());
}

FERRY_DETAIL_INLINE void DrawSorter::add_run(std::uint32_t group, Run run) {
  ++groups_[group].runs;
  group_of_run_.push_back(group);
  runs_.push_back(run);
}

void DrawSorter::hold(std::span<const detail::DrawRun> runs) {
  std::uint64_t stretch = 0;
  if (const RecordStream::Instances instances = stream_.held_instances();
      instances.held != nullptr) {
    const std::uint32_t first = runs.front().first;
    if (stretches_.empty() || stretches_.back().end != first ||
        stretches_.back().instances != instances)
      stretches_.push_back({instances, first, first});
    stretches_.back().end = runs.back().end;
    stretch = stretches_.size() * first_stretch;
  }
  const std::byte* const key = make_key();
  for (const detail::DrawRun& run : runs) {
    key_[0] = run.range;
    key_[1] = run.base | stretch;
    const std::uint32_t group = find_or_add(keys_, key);
    if (group == groups_.size()) groups_.push_back({true});
    add_run(group, {run.first, run.end - run.first});
  }
}

void DrawSorter::draw(detail::PackedMesh mesh, std::uint32_t first_instance,
                      std::uint32_t instances) {
  // Holding it back would gain nothing.
  if (recorded_[pipeline_slot][0] == 0 ||
      recorded_[pipeline_slot][0] == wanted_[pipeline_slot][0]) {
    record_state();
    return encoder_.draw(mesh, first_instance, instances);
  }
  key_[0] = mesh.range;
  key_[1] = mesh.base;
  keys_.add_unindexed(make_key());
  groups_.push_back({false});
  add_run(keys_.size() - 1, {first_instance, instances});
}

void DrawSorter::select(const FamilyLayout& layout, bool computes) {
  change(layout_slot, {reinterpret_cast<std::uintptr_t>(&layout), computes ? 1U : 0U});
  change(pipeline_slot, {});
  for (std::uint32_t slot = constants_slot; slot < wanted_.size(); ++slot) {
    if (wanted_[slot][0] != 0) change(slot, {});
  }
}

void DrawSorter::set_state(StateSlot slot, const StateValue& value) {
  const auto at = static_cast<std::uint32_t>(slot);
  if (at >= layout_slot || (known_ & slot_bit(at)) == 0) [[unlikely]] {
    // The draws so far need what the host left in the slot, which nothing could bring back.
    if (!groups_.empty() || at >= layout_slot) drain();
    if (at >= layout_slot) return encoder_.set_state(slot, value);
    known_ |= slot_bit(at);
    recorded_[at] = {~value[0]};
  }
  change(at, value);
}

StateValue DrawSorter::keep(std::span<const std::byte> bytes) {
  padded_.assign(align_up<std::size_t>(bytes.size(), 32), {});
  std::ranges::copy(bytes, padded_.begin());
  const auto has_size = [&](const ContentIndex& each) { return each.key_size() == padded_.size(); };
  auto values = std::ranges::find_if(long_values_, has_size);
  if (values == long_values_.end()) values = long_values_.emplace(values, padded_.size());
  const auto index = static_cast<std::uint64_t>(values - long_values_.begin());
  return {bytes.size(), 0, index << 32 | find_or_add(*values, padded_.data())};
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
  if (!groups_.empty()) {
    const State last = wanted_;
    order_groups();
    record_groups();
    wanted_ = last;
    touched_ |= std::exchange(varying_mask_, 0);
    varying_.clear();
    keys_.clear(key_size_for(0));
    groups_.clear();
    group_of_run_.clear();
    runs_.clear();
    stretches_.clear();
  }
  reasons_.fill(nullptr);
  record_state();
  counts_.set_binds -= std::exchange(binds_asked_, 0);
}

/// Puts the groups into `order_`, and their runs into `sorted_runs_`.
void DrawSorter::order_groups() {
  const auto count = static_cast<std::uint32_t>(groups_.size());
  const auto* const key = reinterpret_cast<const std::byte*>(key_.data());
  spare_keys_.clear(keys_.key_size());
  state_of_.resize(count);
  for (std::uint32_t group = 0; group < count; ++group) {
    std::memcpy(key_.data(), keys_.key(group), keys_.key_size());
    key_[0] = key_[1] = 0;
    if (!groups_[group].merges) spare_keys_.add_unindexed(key);
    state_of_[group] =
        groups_[group].merges ? find_or_add(spare_keys_, key) : spare_keys_.size() - 1;
  }
  spare_order_.resize(count);
  std::iota(spare_order_.begin(), spare_order_.end(), 0);
  sort_by_rank(spare_order_, state_of_, spare_keys_.size(), starts_, order_);

  if (const auto place = std::ranges::find(varying_, pipeline_slot); place != varying_.end()) {
    const auto at = static_cast<std::size_t>(place - varying_.begin());
    spare_keys_.clear(key_size_for(0));
    std::fill_n(key_.begin(), 4, 0);
    pipeline_of_.resize(count);
    for (std::uint32_t group = 0; group < count; ++group) {
      key_[0] = value_in(keys_.key(group), at)[0];
      pipeline_of_[group] = find_or_add(spare_keys_, key);
    }
    std::swap(order_, spare_order_);
    sort_by_rank(spare_order_, pipeline_of_, spare_keys_.size(), starts_, order_);
  }

  std::uint32_t start = 0;
  for (const std::uint32_t group : order_) start += std::exchange(groups_[group].runs, start);
  sorted_runs_.resize(runs_.size());
  for (std::size_t run = 0; run < runs_.size(); ++run)
    sorted_runs_[groups_[group_of_run_[run]].runs++] = runs_[run];
}

/// What ends the draws of the present state, if those of `key` come next.
std::uint64_t& DrawSorter::reason_before(const std::byte* key) {
  std::uint64_t changed = 0;
  for (std::size_t i = 0; i < varying_.size(); ++i) {
    if (!is_same_value(wanted_[varying_[i]], value_in(key, i))) changed |= slot_bit(varying_[i]);
  }
  RunEnds& ends = counts_.run_ends;
  if (changed == 0) return ends.flush;
  if ((changed & slot_bit(layout_slot)) != 0) return ends.pipeline;
  for (; changed != 0; changed &= changed - 1) {
    const auto slot = static_cast<std::uint32_t>(std::countr_zero(changed));
    if (slot < layout_slot) return reason_for(static_cast<StateSlot>(slot), ends);
    if (std::uint64_t* reason =
            reasons_[slot == constants_slot ? constants : slot - first_group_slot])
      return *reason;
  }
  return ends.memory;
}

void DrawSorter::record_groups() {
  const std::uint64_t draws_before = counts_.draws;

  std::uint32_t start = 0;
  std::uint32_t state = no_id;
  for (const std::uint32_t group : order_) {
    const std::byte* const key = keys_.key(group);
    if (std::exchange(state, state_of_[group]) != state_of_[group]) {
      if (!draws_.empty()) writer_.write(draws_, reason_before(key));
      draws_.clear();
      for (std::size_t i = 0; i < varying_.size(); ++i) wanted_[varying_[i]] = value_in(key, i);
      touched_ |= varying_mask_;
      record_state();
    }
    const auto& [merges, end] = groups_[group];
    add_draws(key, merges, std::span(sorted_runs_).subspan(start, end - start));
    start = end;
  }
  if (!draws_.empty()) writer_.write(draws_, counts_.run_ends.flush);
  draws_.clear();

  counts_.draws_reordered += counts_.draws - draws_before;
}

void DrawSorter::add_draws(const std::byte* key, bool merges, std::span<const Run> runs) {
  std::array<std::uint64_t, mesh_words> words{};
  std::memcpy(words.data(), key, sizeof words);
  const detail::PackedMesh mesh(words[0], words[1] % first_stretch);
  if (!merges) return encoder_.draw(mesh, runs.front().first, runs.front().count);
  if (words[1] < first_stretch) {
    const std::size_t own = draws_.size();
    for (const Run& run : runs) {
      if (draws_.size() == own || draws_.back().end != run.first)
        draws_.push_back({mesh.range, run.first, run.first, mesh.base});
      draws_.back().end += run.count;
    }
    return;
  }
  Stretch& stretch = stretches_[words[1] / first_stretch - 1];
  const auto [held, page, stride, size] = stretch.instances;
  const std::uint32_t first = stretch.next;
  std::byte* to = page + std::size_t{first} * stride;
  for (const Run& run : runs) {
    const std::byte* from = held + std::size_t{run.first} * stride;
    for (std::uint32_t i = 0; i < run.count; ++i, from += stride, to += stride) {
      size == sizeof(DrawLink) ? static_cast<void>(std::memcpy(to, from, sizeof(DrawLink)))
                               : detail::copy_vectors(to, from, size);
    }
  }
  stretch.next = static_cast<std::uint32_t>(static_cast<std::size_t>(to - page) / stride);
  draws_.push_back({mesh.range, first, stretch.next, mesh.base});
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
    return encoder_.select(*reinterpret_cast<const FamilyLayout*>(address), value[1] != 0);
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
