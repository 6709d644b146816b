#include "record/draw_sorter.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>
#include <iterator>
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

/// Lengthens `items` to at least `size`. They never shrink, so none is zeroed twice.
template <class T>
T* room_in(std::vector<T>& items, std::size_t size) {
  if (items.size() < size) [[unlikely]]
    items.resize(size + size / 2);
  return items.data();
}

/// The place counts too, since two slots may trade their values.
constexpr std::uint32_t hash_at(std::size_t place, const StateValue& value) {
  const std::uint64_t sum = WordIndex::mix(value[0], value[1], value[2] + place);
  return static_cast<std::uint32_t>((sum ^ sum >> 32) * 0x9e3779b97f4a7c15 >> 32);
}

constexpr std::uint64_t run_entry(std::uint32_t first, std::uint32_t count) {
  return first | std::uint64_t{count} << 32;
}

}  // namespace

DrawSorter::DrawSorter(CommandEncoder& encoder, RunWriter& writer, RecordStream& stream,
                       RecordCounts& counts)
    : encoder_(encoder),
      writer_(writer),
      stream_(stream),
      counts_(counts),
      states_(&states_by_width_.emplace_back(0)) {}

void DrawSorter::start() {
  wanted_ = {};
  touched_ = 0;
  forget_state();
  stream_.hold(true);
}

void DrawSorter::stop() {
  assert(held_count_ == 0);
  for (ContentIndex& values : long_values_) values.clear();
  stream_.hold(false);
}

void DrawSorter::forget_state() {
  recorded_ = {};
  recorded_[layout_slot] = wanted_[layout_slot];
  known_ = slot_bit(pipeline_slot);
  given_since_pipeline_ = 0;
}

FERRY_DETAIL_INLINE void DrawSorter::change(std::uint32_t slot, const StateValue& value) {
  const auto [a, b, c] = value;
  if ((varying_mask_ & slot_bit(slot)) == 0) [[unlikely]] {
    if (held_count_ == 0 || is_same_value(wanted_[slot], value)) {
      wanted_[slot] = {a, b, c};
      touched_ |= slot_bit(slot);
      return;
    }
    vary(slot);
  }
  // drain() counts every varying slot as touched.
  wanted_[slot] = {a, b, c};
  const std::uint32_t place = place_of_[slot];
  state_key_[place] = {a, b, c};
  const std::uint32_t hash = hash_at(place, {a, b, c});
  state_hash_ += hash - std::exchange(value_hashes_[place], hash);
  state_ = no_id;
}

/// The same for a slot in which the host may have left a state of its own.
FERRY_DETAIL_INLINE void DrawSorter::change_known(std::uint32_t slot, const StateValue& value) {
  if (slot < layout_slot && (known_ & slot_bit(slot)) == 0) [[unlikely]] {
    // The draws so far need what the host left in the slot, which nothing could bring back.
    if (held_count_ != 0) drain();
    known_ |= slot_bit(slot);
    recorded_[slot] = {~value[0]};
  }
  given_since_pipeline_ = slot == pipeline_slot ? 0 : given_since_pipeline_ | slot_bit(slot);
  change(slot, value);
}

/// Lengthens the key of each state by the value that `slot` has had so far.
FERRY_DETAIL_NOINLINE void DrawSorter::vary(std::uint32_t slot) {
  const std::size_t place = varying_.size();
  place_of_[slot] = static_cast<std::uint8_t>(place);
  varying_.push_back(slot);
  varying_mask_ |= slot_bit(slot);
  if (states_by_width_.size() == varying_.size())
    states_by_width_.emplace_back(align_up<std::size_t>(varying_.size() * sizeof(StateValue), 32));
  ContentIndex& shorter = states_by_width_[place];
  states_ = &shorter + 1;
  value_hashes_[place] = hash_at(place, wanted_[slot]);
  state_hash_ += value_hashes_[place];
  decltype(state_key_) key{};
  key[place] = first_values_[place] = wanted_[slot];
  auto* const bytes = reinterpret_cast<std::byte*>(key.data());
  for (std::uint32_t state = 0; state < shorter.size(); ++state) {
    std::copy_n(shorter.key(state), place * sizeof(StateValue), bytes);
    HeldState& held = held_states_[state];
    held.hash += value_hashes_[place];
    held.merges ? states_->add(bytes, held.hash) : states_->add_unindexed(bytes);
  }
  shorter.clear();
}

StateValue DrawSorter::value_in(std::uint32_t state, std::size_t place) const {
  StateValue value;
  std::memcpy(value.data(), states_->key(state) + place * sizeof value, sizeof value);
  return value;
}

/// Gives the wanted state a new number. Unless it `merges`, no later draw will find it.
FERRY_DETAIL_NOINLINE std::uint32_t DrawSorter::add_state(bool merges) {
  note_pipeline();
  const auto* const key = reinterpret_cast<const std::byte*>(state_key_.data());
  merges ? states_->add(key, state_hash_) : states_->add_unindexed(key);
  held_states_.push_back({merges, state_hash_});
  return states_->size() - 1;
}

FERRY_DETAIL_INLINE void DrawSorter::find_state() {
  state_ = states_->find(reinterpret_cast<const std::byte*>(state_key_.data()), state_hash_);
  if (state_ == ContentIndex::absent) state_ = add_state(true);
}

/// Mesh shaders read no vertex or index buffer, so all their draws take the same ones.
FERRY_DETAIL_NOINLINE void DrawSorter::find_state_of_tasks() {
  const auto exchange_buffers = [&] {
    for (std::size_t place = 0; place < varying_.size(); ++place) {
      const std::uint32_t slot = varying_[place];
      if ((slot_bit(slot) & (dynamic_state_slots | slot_bit(pipeline_slot))) == 0 &&
          slot < layout_slot)
        change(slot, std::exchange(first_values_[place], wanted_[slot]));
    }
  };
  exchange_buffers();
  find_state();
  const std::uint32_t found = state_;
  exchange_buffers();
  state_ = found;
}

FERRY_DETAIL_NOINLINE void DrawSorter::find_stretch(std::uint32_t first) {
  const RecordStream::Instances instances = stream_.held_instances();
  const auto goes_on = [&](const Stretch& each) {
    return each.instances == instances && (each.end == first || instances.page == nullptr);
  };
  const auto found = std::find_if(stretches_.rbegin(), stretches_.rend(), goes_on);
  stretch_ = static_cast<std::uint32_t>(stretches_.rend() - found) - 1;
  if (found != stretches_.rend()) return;
  stretch_ = static_cast<std::uint32_t>(stretches_.size());
  stretches_.push_back({instances, first, first});
}

/// Holds the runs up to the next change of state, and returns that. Requires room in `held_`.
FERRY_DETAIL_INLINE const detail::DrawRun* DrawSorter::hold_alike(const detail::DrawRun* run,
                                                                  const detail::DrawRun* end) {
  if (stretch_ == no_id) [[unlikely]] {
    find_stretch(run->first);
  }
  if (state_ == no_id) (run->base & tasks_bit) != 0 ? find_state_of_tasks() : find_state();
  const std::uint32_t state = state_;
  const std::uint32_t stretch = stretch_;
  const std::uint64_t* const links = stretches_[stretch].instances.links;
  HeldDraw* const first = &held_[held_count_];
  HeldDraw* held = first;
  do {
    const detail::DrawRun& own = *run++;
    const std::uint32_t mesh = meshes_.find_or_add(own.range, own.base, stretch);
    if (links == nullptr) {
      *held++ = {run_entry(own.first, own.end - own.first), mesh, state};
      continue;
    }
    std::uint32_t instance = own.first;
    do {
      *held++ = {links[instance % detail::DrawCursor::buffered_links], mesh, state};
    } while (++instance != own.end);
  } while (run != end && run->base != no_mesh);
  stretches_[stretch].end = run[-1].end;
  held_states_[state].dynamic |= given_since_pipeline_;
  held_states_[state].draws += static_cast<std::uint32_t>(held - first);
  held_count_ += static_cast<std::uint32_t>(held - first);
  return run;
}

void DrawSorter::hold(std::span<const detail::DrawRun> runs) {
  // Runs with links have no more draws than the cursor has links.
  room_in(held_, held_count_ + runs.size() + detail::DrawCursor::buffered_links);
  for (const detail::DrawRun *run = runs.data(), *end = run + runs.size(); run != end;) {
    if (run->base != no_mesh) {
      run = hold_alike(run, end);
      continue;
    }
    binds_asked_ += run->first >= first_group_slot ? 1 : 0;
    change_known(run->first,
                 {run->range, run[1].range, run[1].first | std::uint64_t{run[1].end} << 32});
    run += 2;
  }
}

void DrawSorter::draw(detail::PackedMesh mesh, std::uint32_t first_instance,
                      std::uint32_t instances) {
  // The first pipeline's draws would come first anyway.
  if ((recorded_[pipeline_slot][0] == 0 && held_count_ == 0) ||
      recorded_[pipeline_slot][0] == wanted_[pipeline_slot][0]) {
    touched_ |= varying_mask_;
    note_pipeline();
    record_state(given_since_pipeline_);
    return encoder_.draw(mesh, first_instance, instances);
  }
  const std::uint32_t state = add_state(false);
  held_states_[state].dynamic = given_since_pipeline_;
  held_states_[state].draws = 1;
  room_in(held_, held_count_ + 1)[held_count_] = {run_entry(first_instance, instances),
                                                  meshes_.find_or_add(mesh.range, mesh.base, no_id),
                                                  state};
  ++held_count_;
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
  if (can_wait(slot)) return change_known(static_cast<std::uint32_t>(slot), value);
  drain();
  encoder_.set_state(slot, value);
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
  if (held_count_ != 0) {
    const State last = wanted_;
    // The pages are written before any command, since a driver's call would part the writes to a
    // line of mapped memory.
    order_states();
    record_states();
    wanted_ = last;
    touched_ |= std::exchange(varying_mask_, 0);
    std::exchange(states_, states_by_width_.data())->clear();
    state_hash_ = 0;
    std::fill_n(state_key_.begin(), varying_.size(), StateValue{});
    varying_.clear();
    meshes_.clear();
    held_states_.clear();
    state_ = no_id;
    held_count_ = 0;
    stretches_.clear();
  }
  forget_stretch();
  reasons_.fill(nullptr);
  record_state(0);
  early_pipelines_ = {};
  counts_.set_binds -= std::exchange(binds_asked_, 0);
}

/// Puts the states into `order_`, by pipeline, and their draws into `runs_`.
void DrawSorter::order_states() {
  const std::uint32_t state_count = states_->size();
  const bool has_pipelines = (varying_mask_ & slot_bit(pipeline_slot)) != 0;
  pipelines_.clear();
  pipeline_of_.resize(state_count);
  for (std::uint32_t state = 0; state < state_count; ++state) {
    pipeline_of_[state] = pipelines_.find_or_add(
        has_pipelines ? value_in(state, place_of_[pipeline_slot])[0] : 0, 0, 0);
  }
  starts_.assign(pipelines_.size(), 0);
  for (const std::uint32_t pipeline : pipeline_of_) ++starts_[pipeline];
  std::exclusive_scan(starts_.begin(), starts_.end(), starts_.begin(), 0U);
  order_.resize(state_count);
  for (std::uint32_t state = 0; state < state_count; ++state)
    order_[starts_[pipeline_of_[state]]++] = state;

  const HeldDraw* next = held_.data();
  if (state_count > 1) {
    starts_.resize(state_count);
    std::uint32_t start = 0;
    for (const std::uint32_t state : order_)
      starts_[state] = std::exchange(start, start + held_states_[state].draws);
    HeldDraw* const sorted = room_in(by_state_, held_count_);
    std::uint32_t* const starts = starts_.data();
    for (const HeldDraw& draw : std::span(next, held_count_)) sorted[starts[draw.state]++] = draw;
    next = sorted;
  }

  stream_.claim_links();
  room_in(met_, meshes_.size() + 1);
  room_in(mesh_sizes_, meshes_.size());
  runs_.clear();
  for (const std::uint32_t state : order_) {
    group_by_mesh({next, held_states_[state].draws});
    held_states_[state].runs_end = static_cast<std::uint32_t>(runs_.size());
    next += held_states_[state].draws;
  }
}

/// Adds the draws of one state to `runs_`.
void DrawSorter::group_by_mesh(std::span<const HeldDraw> draws) {
  std::uint32_t* const sizes = mesh_sizes_.data();
  std::uint32_t* met_end = met_.data();
  for (const HeldDraw& draw : draws) {
    *met_end = draw.mesh;
    met_end += sizes[draw.mesh]++ == 0 ? 1 : 0;
  }
  const std::span met(met_.data(), met_end);
  // No indirect call has both indexed meshes and others, so the indexed ones come first.
  const auto is_indexed = [&](std::uint32_t mesh) { return (meshes_.key(mesh)[1] >> 32 & 3) == 0; };
  if (!std::ranges::is_partitioned(met, is_indexed)) {
    starts_.clear();
    std::ranges::remove_copy_if(met, std::back_inserter(starts_), is_indexed);
    std::ranges::copy(starts_, std::remove_if(met.begin(), met.end(), std::not_fn(is_indexed)));
  }

  std::uint32_t start = 0;
  for (const std::uint32_t mesh : met) start += std::exchange(sizes[mesh], start);
  std::uint64_t* const entries = room_in(entries_, draws.size());
  for (const HeldDraw& draw : draws) entries[sizes[draw.mesh]++] = draw.entry;
  start = 0;
  for (const std::uint32_t mesh : met) {
    const std::uint32_t end = std::exchange(sizes[mesh], 0);
    place_group(mesh, std::span(entries, end).subspan(std::exchange(start, end)));
  }
}

/// Copies what a group's instances select to the next places in its page, which makes it one run.
/// Records that lie in place keep their own runs.
FERRY_DETAIL_INLINE void DrawSorter::place_group(std::uint32_t mesh,
                                                 std::span<const std::uint64_t> entries) {
  const WordIndex::Key key = meshes_.key(mesh);
  const auto number = static_cast<std::uint32_t>(key[2]);
  const auto add_run = [&](std::uint32_t first, std::uint32_t end) {
    // A run that is built on the stack would be stored in parts and loaded whole.
    detail::DrawRun& run = runs_.emplace_back();
    run.range = key[0];
    run.first = first;
    run.end = end;
    run.base = key[1];
  };
  if (number == no_id || stretches_[number].instances.page == nullptr) {
    const std::size_t own = runs_.size();
    for (const std::uint64_t entry : entries) {
      const auto first = static_cast<std::uint32_t>(entry);
      if (runs_.size() == own || runs_.back().end != first) add_run(first, first);
      runs_.back().end += static_cast<std::uint32_t>(entry >> 32);
    }
    return;
  }
  Stretch& stretch = stretches_[number];
  const auto [links, records, page, stride, size] = stretch.instances;
  std::uint32_t next = stretch.next;
  if (links != nullptr) {
    std::memcpy(page + std::size_t{next} * stride, entries.data(), entries.size_bytes());
    next += static_cast<std::uint32_t>(entries.size());
  } else {
    for (const std::uint64_t entry : entries) {
      const auto count = static_cast<std::uint32_t>(entry >> 32);
      std::byte* const to = page + std::size_t{next} * stride;
      const std::byte* const from =
          records + std::size_t{static_cast<std::uint32_t>(entry)} * stride;
      if (count == 1) {
        detail::copy_vectors(to, from, size);
      } else {
        std::memcpy(to, from, std::size_t{count - 1} * stride + size);
      }
      next += count;
    }
  }
  add_run(std::exchange(stretch.next, next), next);
}

/// Makes `state` the one that is wanted, and returns the slots that this changes.
std::uint64_t DrawSorter::want(std::uint32_t state) {
  std::uint64_t changed = 0;
  for (std::size_t place = 0; place < varying_.size(); ++place) {
    const StateValue value = value_in(state, place);
    StateValue& wanted = wanted_[varying_[place]];
    if (is_same_value(wanted, value)) continue;
    wanted = value;
    changed |= slot_bit(varying_[place]);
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

void DrawSorter::record_states() {
  const std::uint64_t draws_before = counts_.draws;
  // A draw that went straight through may have left the commands in a later state.
  touched_ |= varying_mask_;
  want(order_.front());
  std::uint32_t first = 0;
  for (auto state = order_.begin(); state != order_.end();) {
    const HeldState& held = held_states_[*state];
    record_state(held.dynamic, *state++);
    const auto runs =
        std::span(runs_.data(), held.runs_end).subspan(std::exchange(first, held.runs_end));
    const std::uint64_t changed = state != order_.end() ? want(*state) : 0;
    if (held.merges) {
      writer_.write(runs, reason_for_change(changed));
    } else {
      encoder_.draw(runs.front().mesh(), runs.front().first, runs.front().end - runs.front().first);
    }
  }
  counts_.draws_reordered += counts_.draws - draws_before;
}

void DrawSorter::note_pipeline() {
  const Handle handle = wanted_[pipeline_slot][0];
  auto& [first, second] = early_pipelines_;
  if (second.handle == 0 && first.handle != handle && wants_graphics_pipeline())
    (first.handle == 0 ? first : second) = {handle, states_->size()};
}

/// A pipeline besides the wanted one that can be bound before `state`, or 0. It overwrites no state
/// that a later draw needs, since the host bound it before all of those too.
Handle DrawSorter::other_pipeline(std::uint32_t state) const {
  const EarlyPipeline& other =
      early_pipelines_[early_pipelines_[0].handle == wanted_[pipeline_slot][0] ? 1 : 0];
  return wants_graphics_pipeline() && other.state <= state ? other.handle : 0;
}

/// `dynamic` has slots that are known to be so in the wanted pipeline, and `state` is the number of
/// the wanted state if it has one.
void DrawSorter::record_state(std::uint64_t dynamic, std::uint32_t state) {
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
    if (const Handle other = other_pipeline(state); other != 0 && !differs(pipeline_slot))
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
