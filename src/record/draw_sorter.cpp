#include "record/draw_sorter.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>
#include <iterator>
#include <numeric>

namespace ferry {
namespace {

/// Lengthens `items` to at least `size`. They never shrink, so none is zeroed twice.
template <class T>
T* room_in(std::vector<T>& items, std::size_t size) {
  if (items.size() < size) [[unlikely]]
    items.resize(size + size / 2);
  return items.data();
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
      tracker_(encoder, counts) {}

void DrawSorter::start() {
  tracker_.start();
  given_since_pipeline_ = 0;
  stream_.hold(true);
}

void DrawSorter::stop() {
  assert(held().empty());
  tracker_.stop();
  stream_.hold(false);
}

void DrawSorter::hand_over() {
  drain();
  tracker_.forget();
  given_since_pipeline_ = 0;
}

void DrawSorter::reserve_draws(std::size_t draws) {
  const std::size_t count = held().size();
  held_end_ = room_in(held_, count + draws) + count;
}

FERRY_DETAIL_INLINE void DrawSorter::change(std::uint32_t slot, const StateValue& value) {
  const auto [a, b, c] = value;
  if (states_.varies(slot)) [[likely]] {
    tracker_.want(slot, {a, b, c});
    states_.change(slot, {a, b, c});
  } else {
    change_constant(slot, {a, b, c});
  }
  state_ = no_id;
  if (slot >= static_cast<std::uint32_t>(StateSlot::first_vertex_buffer)) return;
  if (slot == pipeline_slot) {
    given_since_pipeline_ = 0;
    tracker_.note_pipeline(states_.size());
  } else {
    given_since_pipeline_ |= slot_bit(slot) & dynamic_state_slots;
  }
}

/// Changes a slot in which all held draws agree.
FERRY_DETAIL_NOINLINE void DrawSorter::change_constant(std::uint32_t slot, StateValue value) {
  if (!tracker_.knows(slot)) {
    // The draws so far need what the host left in the slot, which nothing could bring back.
    if (!held().empty()) drain();
    tracker_.learn(slot, value);
  }
  const StateValue& wanted = tracker_.wanted()[slot];
  if (!held().empty() && !is_same_value(wanted, value)) {
    states_.vary(slot, wanted);
    states_.change(slot, value);
  }
  tracker_.want(slot, value);
}

FERRY_DETAIL_NOINLINE std::uint32_t DrawSorter::add_state(bool merges) {
  held_states_.push_back({given_since_pipeline_});
  return states_.add(merges);
}

FERRY_DETAIL_INLINE std::uint32_t DrawSorter::find_state() {
  const std::uint32_t state = states_.find();
  if (state == no_id) [[unlikely]] {
    return add_state(true);
  }
  if (given_since_pipeline_ != 0) held_states_[state].dynamic |= given_since_pipeline_;
  return state;
}

/// Mesh shaders read no vertex or index buffer, so all their draws take those of the first state.
FERRY_DETAIL_NOINLINE std::uint32_t DrawSorter::find_state_of_tasks() {
  const auto change_buffers = [&](const auto& value_of) {
    for (const std::uint32_t slot : states_.varying()) {
      if (slot < layout_slot && slot != pipeline_slot &&
          (slot_bit(slot) & dynamic_state_slots) == 0)
        states_.change(slot, value_of(slot));
    }
  };
  change_buffers([&](std::uint32_t slot) { return states_.value_in(0, slot); });
  const std::uint32_t state = find_state();
  change_buffers([&](std::uint32_t slot) { return tracker_.wanted()[slot]; });
  return state;
}

FERRY_DETAIL_NOINLINE void DrawSorter::find_stretch(std::uint32_t first) {
  const RecordStream::Instances instances = stream_.held_instances();
  links_ = instances.links;
  const auto goes_on = [&](const Stretch& each) {
    return each.instances == instances && (each.end == first || instances.page == nullptr);
  };
  const auto found = std::find_if(stretches_.rbegin(), stretches_.rend(), goes_on);
  stretch_ = static_cast<std::uint32_t>(stretches_.rend() - found) - 1;
  if (found != stretches_.rend()) return;
  stretch_ = static_cast<std::uint32_t>(stretches_.size());
  stretches_.push_back({instances, first, first});
}

/// Requires room in `held_`.
FERRY_DETAIL_INLINE void DrawSorter::hold_run(const detail::DrawRun& run) {
  if (stretch_ == no_id) [[unlikely]] {
    find_stretch(run.first);
  }
  if (state_ == no_id)
    state_ = (run.mesh().marks() & tasks_mark) != 0 ? find_state_of_tasks() : find_state();
  const std::uint32_t mesh = meshes_.find_or_add(run.range, run.base, stretch_);
  const std::uint32_t state = state_;
  const std::uint32_t end = stretch_end_ = run.end;
  const std::uint64_t* const links = links_;
  std::uint32_t instance = run.first;
  if (links == nullptr) {
    *held_end_++ = {run_entry(instance, end - instance), mesh, state};
    return;
  }
  // Most runs have one draw, which stays outside the loop so as not to pay for setting it up.
  *held_end_++ = {links[instance % detail::DrawCursor::buffered_links], mesh, state};
  while (++instance != end)
    *held_end_++ = {links[instance % detail::DrawCursor::buffered_links], mesh, state};
}

void DrawSorter::hold(std::span<const detail::DrawRun> runs, std::uint32_t marks) {
  // Runs with links have no more draws than the cursor has links.
  reserve_draws(runs.size() + detail::DrawCursor::buffered_links);
  for (const detail::DrawRun *run = runs.data(), *end = run + runs.size(); run != end;) {
    if (QueuedChange::is_part(*run)) {
      const auto [slot, value] = QueuedChange::read(run);
      change(slot, value);
      run += QueuedChange::runs;
    } else {
      marks_ |= marks;
      hold_run(*run++);
    }
  }
}

void DrawSorter::draw(detail::PackedMesh mesh, std::uint32_t first_instance,
                      std::uint32_t instances) {
  // The first pipeline's draws would come first anyway.
  const Handle recorded = tracker_.recorded_pipeline();
  if ((recorded == 0 && held().empty()) || recorded == tracker_.wanted()[pipeline_slot][0]) {
    tracker_.record(given_since_pipeline_);
    return encoder_.draw(mesh, first_instance, instances);
  }
  reserve_draws(1);
  *held_end_++ = {run_entry(first_instance, instances),
                  meshes_.find_or_add(mesh.range, mesh.base, no_id), add_state(false)};
}

void DrawSorter::select(const FamilyLayout& layout, PipelineKind kind) {
  // The last graphics pipeline stays bound beside one that computes or traces.
  if (!is_for_draws(kind)) drain();
  change(layout_slot,
         {reinterpret_cast<std::uintptr_t>(&layout), static_cast<std::uint64_t>(kind)});
  change(pipeline_slot, {});
  for (std::uint32_t slot = constants_slot; slot < slot_count; ++slot) {
    if (tracker_.wanted()[slot][0] != 0) change(slot, {});
  }
}

void DrawSorter::set_state(StateSlot slot, const StateValue& value) {
  if (tracks(slot)) return change(static_cast<std::uint32_t>(slot), value);
  drain();
  encoder_.set_state(slot, value);
}

void DrawSorter::bind_group(std::uint32_t number, Handle group, const std::uint32_t* offsets,
                            std::uint32_t offset_count) {
  ++binds_asked_;
  change(group_slot(number), tracker_.value_of(group, offsets, offset_count));
}

void DrawSorter::push_constants(std::span<const std::byte> bytes) {
  change(constants_slot, tracker_.value_of(bytes));
}

void DrawSorter::push_group(const GroupLayout& group, const GroupContents& contents,
                            const GroupBinding* /*only*/) {
  ++binds_asked_;
  change(group_slot(group.number), tracker_.value_of(group, contents));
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
  forget_stretch();
  if (!held().empty()) {
    const StateTracker::State last = tracker_.wanted();
    // The pages are written before any command, since a driver's call would part the writes to a
    // line of mapped memory.
    order_states();
    record_states();
    for (const std::uint32_t slot : states_.varying()) tracker_.want(slot, last[slot]);
    states_.clear();
    held_states_.clear();
    state_ = no_id;
    meshes_.clear();
    held_end_ = held_.data();
    marks_ = 0;
    stretches_.clear();
  }
  reasons_.fill(nullptr);
  tracker_.record(0);
  tracker_.forget_pipelines();
  counts_.set_binds -= std::exchange(binds_asked_, 0);
}

/// Puts the states into `order_`, by pipeline, and their draws into `runs_`.
void DrawSorter::order_states() {
  const std::uint32_t state_count = states_.size();
  const bool has_pipelines = states_.varies(pipeline_slot);
  pipelines_.clear();
  pipeline_of_.resize(state_count);
  for (std::uint32_t state = 0; state < state_count; ++state) {
    pipeline_of_[state] =
        pipelines_.find_or_add(has_pipelines ? states_.value_in(state, pipeline_slot)[0] : 0, 0, 0);
  }
  starts_.assign(pipelines_.size(), 0);
  for (const std::uint32_t pipeline : pipeline_of_) ++starts_[pipeline];
  std::exclusive_scan(starts_.begin(), starts_.end(), starts_.begin(), 0U);
  order_.resize(state_count);
  for (std::uint32_t state = 0; state < state_count; ++state)
    order_[starts_[pipeline_of_[state]]++] = state;

  const HeldDraw* next = held_.data();
  if (state_count == 1) {
    held_states_.front().draws = static_cast<std::uint32_t>(held().size());
  } else {
    HeldState* const states = held_states_.data();
    for (const HeldDraw& draw : held()) ++states[draw.state].draws;
    starts_.resize(state_count);
    std::uint32_t start = 0;
    for (const std::uint32_t state : order_)
      starts_[state] = std::exchange(start, start + held_states_[state].draws);
    HeldDraw* const sorted = room_in(by_state_, held().size());
    std::uint32_t* const starts = starts_.data();
    for (const HeldDraw& draw : held()) {
      HeldDraw* const place = sorted + starts[draw.state]++;
      *place = draw;
      // The processor can't follow so many streams, so each fetches its own next line.
      detail::prefetch(place, sizeof draw, /*distance=*/64);
    }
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
  const auto is_indexed = [&](std::uint32_t mesh) {
    const detail::DrawRun run{.base = meshes_.key(mesh)[1]};
    return detail::PackedMesh(0, InstancePart::plain_base(run)).marks() == 0;
  };
  if (marks_ != 0 && !std::ranges::is_partitioned(met, is_indexed)) {
    unindexed_.clear();
    std::ranges::remove_copy_if(met, std::back_inserter(unindexed_), is_indexed);
    std::ranges::copy(unindexed_, std::remove_if(met.begin(), met.end(), std::not_fn(is_indexed)));
  }

  std::uint32_t start = 0;
  for (const std::uint32_t mesh : met) start += std::exchange(sizes[mesh], start);
  std::uint64_t* const entries = room_in(entries_, draws.size());
  for (const HeldDraw& draw : draws) entries[sizes[draw.mesh]++] = draw.entry;
  start = 0;
  for (std::span<const std::uint32_t> rest = met; !rest.empty();) {
    const std::uint32_t stretch = stretch_of(rest.front());
    if (stretch != no_id && stretches_[stretch].instances.links != nullptr) {
      rest = rest.subspan(place_links(rest, start));
      continue;
    }
    const std::uint32_t end = std::exchange(sizes[rest.front()], 0);
    place_records(rest.front(), std::span(entries, end).subspan(std::exchange(start, end)));
    rest = rest.subspan(1);
  }
}

FERRY_DETAIL_INLINE void DrawSorter::add_run(std::uint32_t mesh, std::uint32_t first,
                                             std::uint32_t end) {
  const WordIndex::Key& key = meshes_.key(mesh);
  append_run(runs_, {key[0], key[1]}, first, end);
}

/// Makes one run of each group of `meshes` that shares the first one's stretch, and returns how
/// many do. Their links are the entries from `start` on, which it moves past them. One copy serves
/// all, as most groups of a scene with many states have a single draw.
FERRY_DETAIL_INLINE std::size_t DrawSorter::place_links(std::span<const std::uint32_t> meshes,
                                                        std::uint32_t& start) {
  const std::uint32_t number = stretch_of(meshes.front());
  Stretch& stretch = stretches_[number];
  const std::uint32_t first = start;
  const std::uint32_t shift = stretch.next - first;
  std::size_t placed = 0;
  for (; placed != meshes.size() && stretch_of(meshes[placed]) == number; ++placed) {
    const std::uint32_t end = std::exchange(mesh_sizes_[meshes[placed]], 0);
    add_run(meshes[placed], std::exchange(start, end) + shift, end + shift);
  }
  const std::span links = std::span(entries_).subspan(first, start - first);
  std::memcpy(stretch.instances.page + std::size_t{stretch.next} * stretch.instances.stride,
              links.data(), links.size_bytes());
  stretch.next = start + shift;
  return placed;
}

/// Copies the records of a group without links to the next places in their page, which makes it one
/// run. Records that lie in place keep their own runs.
FERRY_DETAIL_INLINE void DrawSorter::place_records(std::uint32_t mesh,
                                                   std::span<const std::uint64_t> entries) {
  const std::uint32_t number = stretch_of(mesh);
  if (number == no_id || stretches_[number].instances.page == nullptr) {
    const std::size_t own = runs_.size();
    for (const std::uint64_t entry : entries) {
      const auto first = static_cast<std::uint32_t>(entry);
      if (runs_.size() == own || runs_.back().end != first) add_run(mesh, first, first);
      runs_.back().end += static_cast<std::uint32_t>(entry >> 32);
    }
    return;
  }
  Stretch& stretch = stretches_[number];
  const auto [links, records, page, stride, size] = stretch.instances;
  std::uint32_t next = stretch.next;
  for (const std::uint64_t entry : entries) {
    const auto count = static_cast<std::uint32_t>(entry >> 32);
    std::byte* const to = page + std::size_t{next} * stride;
    const std::byte* const from = records + std::size_t{static_cast<std::uint32_t>(entry)} * stride;
    if (count == 1) {
      detail::copy_vectors(to, from, size);
    } else {
      std::memcpy(to, from, std::size_t{count - 1} * stride + size);
    }
    next += count;
  }
  add_run(mesh, std::exchange(stretch.next, next), next);
}

/// Makes `state` the one that is wanted, and returns the slots that this changes.
std::uint64_t DrawSorter::want(std::uint32_t state) {
  std::uint64_t changed = 0;
  for (const std::uint32_t slot : states_.varying()) {
    const StateValue value = states_.value_in(state, slot);
    if (is_same_value(tracker_.wanted()[slot], value)) continue;
    tracker_.want(slot, value);
    changed |= slot_bit(slot);
  }
  return changed;
}

/// A slot's first word is usually a handle, and that the address of a driver's object, which is
/// seldom in the caches. Fetching any other number does no harm.
void DrawSorter::prefetch_objects(std::uint32_t state) const {
  for (const std::uint32_t slot : states_.varying()) {
    const auto handle = static_cast<std::uintptr_t>(states_.value_in(state, slot)[0]);
    detail::prefetch(reinterpret_cast<const void*>(handle));
  }
}

std::uint64_t& DrawSorter::reason_for_change(std::uint64_t slots) {
  RunEnds& ends = counts_.run_ends;
  if (slots == 0) return ends.flush;
  if ((slots & slot_bit(layout_slot)) != 0) return ends.pipeline;
  for (; slots != 0; slots &= slots - 1) {
    const auto slot = static_cast<std::uint32_t>(std::countr_zero(slots));
    if (slot < layout_slot) return reason_for(static_cast<StateSlot>(slot), ends);
    if (std::uint64_t* reason = reasons_[slot - constants_slot]) return *reason;
  }
  return ends.memory;
}

void DrawSorter::record_states() {
  const std::uint64_t draws_before = counts_.draws;
  want(order_.front());
  std::uint32_t first = 0;
  for (auto state = order_.begin(); state != order_.end();) {
    const HeldState& held = held_states_[*state];
    const bool merges = states_.recurs(*state);
    tracker_.record(held.dynamic, *state++);
    const auto runs =
        std::span(runs_.data(), held.runs_end).subspan(std::exchange(first, held.runs_end));
    if (order_.end() - state > 1) prefetch_objects(state[1]);
    const std::uint64_t changed = state != order_.end() ? want(*state) : 0;
    if (merges) {
      writer_.write(runs, marks_, reason_for_change(changed));
    } else {
      encoder_.draw(runs.front().mesh(), runs.front().first, runs.front().end - runs.front().first);
    }
  }
  counts_.draws_reordered += counts_.draws - draws_before;
}

}  // namespace ferry
