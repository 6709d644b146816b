#include "record/recording.hpp"

#include <algorithm>
#include <cstring>

#include "message.hpp"
#include "resources/access.hpp"

namespace ferry {

using detail::Call;
using detail::PackedMesh;

namespace {

DrawState::Arguments written_arguments(Dirty heeded, const detail::MaterialRef& material) {
  return {.has_material = dirty::has_material(heeded),
          .material = dirty::has_material(heeded) ? material.version : nullptr,
          .is_written = dirty::has_record(heeded)};
}

}  // namespace

Recording::Recording(Backend& backend, FrameContext& context)
    : backend_(backend),
      context_(context),
      stream_(cursor, backend.limits, context.records, context.links),
      queue_(cursor, *context.encoder, backend.traits, context.shared, stream_),
      draw_context_{cursor, queue_, stream_, context.arrays, context.pages, context.shared} {}

void Recording::begin(FrameNumber frame, std::uint64_t frame_id) {
  assert(state_ == nullptr && begun_.empty() && !in_batch());
  draw_context_.frame = frame;
  cursor.frame = frame_id;
  long_draws_ = 0;
  queue_.begin();
  prepares_ = calls_counted_ = groups_read_ = 0;
}

FERRY_DETAIL_INLINE void Recording::note_merging() {
  const bool merges = in_batch() && plan_ != nullptr && plan_->is_instanced;
  cursor.dirty = merges ? cursor.dirty & ~dirty::unmerged : cursor.dirty | dirty::unmerged;
}

FERRY_DETAIL_INLINE void Recording::note_batches() {
  flush();
  queue_.remember_state(in_batch());
  if (batches_.is_order_free() != queue_.sorts()) change_order(batches_.is_order_free());
  note_merging();
}

Result<void> Recording::finish() {
  assert(!in_scope());
  if (in_batch()) {
    batches_ = {};
    note_batches();
  }
  count_reads();
  stream_.close();
  if (state_ != nullptr) state_->deselect();
  const bool was_used = std::exchange(state_, nullptr) != nullptr;
  plan_ = nullptr;
  if (auto published = context_.publish(); !published) stop(published.error());
  for (const auto& [state, layout] : begun_) state->end();
  begun_.clear();
  context_.encoder->end();

  RecordCounts& counts = queue_.counts;
  counts.binds_saved = groups_read_ - std::min(groups_read_, counts.set_binds);
  // What a stream took is not counted, and a stream is what uses no program and sends no table.
  if (const auto usage = context_.take_usage(); was_used || counts.bytes_uploaded != 0) {
    counts.bytes_used += usage.filled;
    counts.bytes_padded += usage.skipped;
  }
  if (!queue_.first_skip) return has_error() ? *queue_.error : Result<void>();
  Error first = *queue_.first_skip;
  if (counts.draws_skipped > 1)
    first.message += text(" (", counts.draws_skipped, " draws were skipped in all)");
  if (has_error())
    first.message += text(". Later the recorder stopped, with ", to_string(queue_.error->code),
                          ": ", queue_.error->message);
  return first;
}

void Recording::count_reads() {
  const std::uint64_t calls = queue_.counts.draws + queue_.counts.dispatches + prepares_;
  if (plan_ != nullptr) groups_read_ += (calls - calls_counted_) * plan_->group_count;
  calls_counted_ = calls;
}

bool Recording::count_skipped(std::uint64_t calls) {
  if (!has_error()) queue_.counts.draws_skipped += calls;
  return false;
}

void Recording::change_program(const std::shared_ptr<const FamilyLayout>& layout,
                               const ProgramPlan* plan, Handle pipeline) {
  if (layout && pipeline == 0)
    stop({ErrorCode::invalid_argument, "use() was given a null pipeline"});
  if (change_plan(layout, plan)) queue_.set_state(StateSlot::pipeline, {pipeline_ = pipeline});
}

void Recording::use(const std::shared_ptr<const FamilyLayout>& layout) {
  change_plan(layout, layout ? &layout->empty_plan() : nullptr);
}

bool Recording::change_plan(const std::shared_ptr<const FamilyLayout>& layout,
                            const ProgramPlan* plan) {
  if (has_error()) return false;
  if (!layout || &layout->backend != &backend_) {
    return stop(fail(ErrorCode::invalid_argument, "use() was given a program ",
                     !layout ? "that was moved from" : "of another context"));
  }
  queue_.flushed(queue_.counts.run_ends.pipeline);
  if (has_error()) return false;  // A draw that was held back had a mesh that does not suit.
  queue_.expect(plan->use.first_stage);
  count_reads();
  pipeline_ = 0;
  const bool is_same_layout = state_ != nullptr && &state_->layout() == layout.get();
  const bool keeps_bindings = is_same_layout && plan_->kind == plan->kind;
  bool is_new = false;
  if (!is_same_layout) {
    if (state_ != nullptr) state_->deselect();
    state_ = &context_.kept_for(
        *layout, [&] { return std::make_unique<DrawState>(*layout, draw_context_); });
    is_new = state_->begin();
    if (is_new) begun_.emplace_back(state_, layout);
  }
  if (!keeps_bindings) queue_.select(*layout, plan->kind);
  plan_ = plan;
  row_window_ = {};
  state_->select(*plan, keeps_bindings);
  note_merging();
  if (is_new) state_->give_defaults();
  if (!is_same_layout && layout->is_open) follow_reload(is_new);
  return !has_error();
}

// The states are kept in the order of their last use.
void Recording::follow_reload(bool is_new) {
  const auto own = std::ranges::find(begun_, state_, [](const auto& each) { return each.first; });
  later_states_.clear();
  for (auto other = is_new ? begun_.begin() : own; other != begun_.end(); ++other) {
    if (other != own && other->second->family == own->second->family)
      later_states_.push_back(other->first);
  }
  if (!later_states_.empty()) state_->take_over(later_states_);
  std::rotate(own, own + 1, begun_.end());
}

void Recording::set_in_newest(const Address* block, const Value& value) {
  if (has_error()) return;
  const auto own = state_->layout().held.lock();
  const ProgramPlan* const plan = plan_;
  while (!has_error()) {
    const auto newest = own->family->newest();
    if (change_plan(newest, &newest->empty_plan()) && state_->set(block, value)) break;
  }
  change_plan(own, plan);
}

bool Recording::refuse(const char* call, std::optional<Call> kind) {
  if (has_error()) return false;
  if (plan_ == nullptr || !plan_->use.has_shaders)
    return stop(fail(ErrorCode::wrong_order, call, "() came before use(), which names the program",
                     plan_ != nullptr ? " and its pipeline" : ""));
  if (plan_->use.traces) {
    return stop(fail(ErrorCode::wrong_order, call,
                     "() came while a ray tracing program was in use; that takes prepare()"));
  }
  if (kind == Call::prepare) {
    return stop({ErrorCode::wrong_order,
                 "prepare() needs a program made with DrawnBy::host; this one is for draw() or "
                 "dispatch()"});
  }
  return stop(
      fail(ErrorCode::wrong_order, call, "() came while a ",
           plan_->use.computes
               ? "compute program was in use; it needs a graphics program, in a render pass"
               : "graphics program was in use; it needs a compute program, outside a render pass"));
}

bool Recording::accepts(Call kind, const char* call) {
  if ((cursor.dirty & dirty::refuses(kind)) == 0) return true;
  constexpr std::array names{"draw", "dispatch", "prepare"};
  return refuse(call != nullptr ? call : names[static_cast<std::size_t>(kind)], kind);
}

Result<std::string> Recording::dump(const Address& block) const {
  if (state_ != nullptr) return state_->dump(block);
  return fail(ErrorCode::wrong_order, "dump() came before use(), which names the program");
}

Result<void> Recording::read(const Address& where, const Value& value) const {
  if (state_ != nullptr) return state_->read(where, value);
  return fail(ErrorCode::wrong_order, "get() came before use(), which names the program");
}

FERRY_DETAIL_INLINE bool Recording::make_room() {
  if ((cursor.dirty & (dirty::stream | dirty::full_queue)) == 0 &&
      cursor.record != cursor.record_end)
    return true;
  queue_.before_refill();
  const auto refilled = stream_.refill();
  return refilled ? true : stop(refilled.error());
}

bool Recording::make_room(Call kind) {
  return (cursor.dirty & dirty::refuses(kind)) == 0 && make_room();
}

FERRY_DETAIL_INLINE bool Recording::apply_material(Dirty heeded, const MaterialRef& material,
                                                   std::uint64_t& row) {
  if (cursor.is_bound(heeded, material, row)) return true;
  const Dirty due = cursor.dirty & heeded;
  const bool is_argument = dirty::has_material(heeded);
  assert(state_ != nullptr || (due & dirty::refuses_all) != 0);
  bool is_applied = false;
  if ((due & ~dirty::standing_material) == 0) {
    is_applied = state_->exchange(material, is_argument);
  } else if (!is_argument && (due & ~(dirty::material_row | dirty::groups)) == 0) {
    is_applied = state_->apply_given();
  }
  row = cursor.applied_row;
  return is_applied;
}

FERRY_DETAIL_INLINE bool Recording::apply_written(Dirty heeded, const MaterialRef& material,
                                                  std::uint64_t& row) {
  if (!apply_material(heeded, material, row)) return false;
  if (!dirty::has_record(heeded) && !cursor.is_standing_bound)
    cursor.write_standing(cursor.next_record());
  return true;
}

template <class AnyMesh>
FERRY_DETAIL_NOINLINE void Recording::draw_dirty(AnyMesh mesh, Dirty heeded,
                                                 const MaterialRef& material) {
  draw_values(mesh, {}, written_arguments(heeded, material));
}

FERRY_DETAIL_NOINLINE bool Recording::bind_dirty(const Groups* groups, Dirty heeded,
                                                 const MaterialRef& material) {
  return bind_values(groups, {}, written_arguments(heeded, material));
}

FERRY_DETAIL_INLINE bool Recording::bind_record(bool is_standing) {
  if (is_standing && cursor.is_standing_bound) return true;
  cursor.is_standing_bound = is_standing;
  const std::uint32_t offset = stream_.next_offset();
  ++cursor.record;
  return state_->bind_record(offset);
}

FERRY_DETAIL_INLINE void Recording::draw_record(PackedMesh mesh, std::uint64_t row,
                                                bool is_standing) {
  if (cursor.merges()) return cursor.enqueue(mesh, cursor.take_record(row));
  std::uint32_t instance = 0;
  if (plan_->is_instanced) {
    instance = cursor.take_record(row);
  } else if (!bind_record(is_standing)) {
    return;
  }
  queue_.draw(mesh, instance);
}

FERRY_DETAIL_INLINE void Recording::draw_written(PackedMesh mesh, Dirty heeded,
                                                 const MaterialRef& material) {
  std::uint64_t row = 0;
  if (!apply_written(heeded, material, row)) return draw_dirty(mesh, heeded, material);
  draw_record(mesh, row, !dirty::has_record(heeded));
}

// Neither a compute program nor one that the host draws is instanced, so no draw is held back.
FERRY_DETAIL_INLINE bool Recording::end_binding(const Groups* groups) {
  if (queue_.remembers_state()) queue_.hand_over();
  if (groups == nullptr) {
    ++prepares_;
    return true;
  }
  return dispatch(*groups);
}

bool Recording::dispatch(const Groups& groups) {
  const std::array<std::uint32_t, 3>& most = backend_.traits.most_groups;
  if (groups.x > most[0] || groups.y > most[1] || groups.z > most[2]) [[unlikely]] {
    return stop(fail(ErrorCode::limit_exceeded, "a dispatch of ", groups.x, "x", groups.y, "x",
                     groups.z, " workgroups exceeds the device's ", most[0], "x", most[1], "x",
                     most[2]));
  }
  ++queue_.counts.dispatches;
  queue_.commands().dispatch(groups);
  return true;
}

FERRY_DETAIL_INLINE bool Recording::bind_written(const Groups* groups, Dirty heeded,
                                                 const MaterialRef& material) {
  std::uint64_t row = 0;
  if (!apply_written(heeded, material, row)) return bind_dirty(groups, heeded, material);
  assert(!plan_->is_instanced);
  return bind_record(!dirty::has_record(heeded)) && end_binding(groups);
}

bool Recording::show_window(const Placement& window) {
  if ((cursor.dirty & dirty::full_queue) == 0 && stream_.has_room_for(window)) return true;
  queue_.before_refill();
  const auto refilled = stream_.refill_for(window);
  return refilled ? true : stop(refilled.error());
}

bool Recording::show_row(const TableState& table, RowHandle row) {
  auto& [id, revision, window] = row_window_;
  if (id != row.table || revision != table.rows.revision || row.index < window.first ||
      row.index >= window.end) {
    const FamilyLayout& layout = state_->layout();
    const std::uint32_t most =
        plan_->is_instanced ? table.window_rows(layout) : table.format().buffer_rows;
    row_window_ = {row.table, table.rows.revision, table.window_of(row.index, most, frame())};
    if (!plan_->is_instanced) window.place.size = plan_->blocks[plan_->record.blocks.front()].size;
  }
  placed_ = {row.index - window.first, table.format().stride};
  cursor.stored_in_place = nullptr;
  return show_window(window.place);
}

bool Recording::show_stored(const detail::StoredValue& stored) {
  placed_ = {stored.index, stored.place->stride};
  cursor.stored_in_place = stored.place;
  return show_window(stored.place->window);
}

inline bool Recording::apply_arguments(const Arguments& arguments, bool& is_standing) {
  [[maybe_unused]] const std::byte* const written = cursor.next_record();
  const bool is_shown = arguments.row != nullptr
                            ? show_row(*arguments.row->table, arguments.row->handle)
                        : arguments.stored != nullptr ? show_stored(*arguments.stored)
                                                      : make_room();
  if (!is_shown || !state_->apply(arguments.material, arguments.has_material))
    return count_skipped();
  assert(!arguments.is_written || cursor.next_record() == written);
  return arguments.is_written || arguments.is_placed() ||
         state_->write_record(arguments, is_standing) || count_skipped();
}

inline bool Recording::apply_values(std::span<const Value> values, Arguments& arguments,
                                    bool& is_standing) {
  if (values.empty()) {
    state_->take_none();
  } else if (!state_->take(values, arguments)) {
    return false;
  }
  return apply_arguments(arguments, is_standing);
}

inline bool Recording::bind_placed() {
  cursor.is_standing_bound = false;
  return state_->bind_record(placed_.index * placed_.stride);
}

inline void Recording::draw_placed(PackedMesh mesh, std::uint32_t row) {
  std::uint32_t instance = 0;
  if (plan_->is_instanced) {
    instance = cursor.link(placed_.index, row);
    if (cursor.merges()) return cursor.enqueue(mesh, instance);
  } else if (!bind_placed()) {
    return;
  }
  queue_.draw(mesh, instance);
}

bool Recording::draw_in_place(PackedMesh mesh, std::uint32_t index, Dirty heeded,
                              const MaterialRef& material) {
  std::uint64_t row = 0;
  if (!cursor.can_link() || !apply_material(heeded, material, row)) return false;
  placed_.index = index;
  draw_placed(mesh, static_cast<std::uint32_t>(row));
  return true;
}

void Recording::draw_values(PackedMesh mesh, std::span<const Value> values, Arguments&& arguments) {
  bool is_standing = false;
  if (!accepts(Call::draw, nullptr) || !apply_values(values, arguments, is_standing)) return;
  if (arguments.is_placed()) return draw_placed(mesh, cursor.applied_row);
  draw_record(mesh, cursor.applied_row, is_standing);
}

bool Recording::allows_instances(const InstancedMesh& mesh) {
  if (plan_->use.first_stage == FirstStage::vertex ||
      (mesh.instances == 1 && mesh.first_instance == 0))
    return true;
  return stop(fail(ErrorCode::invalid_argument, "a draw of ", mesh.instances, " instances from ",
                   mesh.first_instance,
                   " came while a program with a mesh shader was in use, which has no instances; "
                   "launch more workgroups, or draw again"));
}

std::uint32_t Recording::enqueue_part(const InstancedMesh& mesh, std::uint32_t done,
                                      std::uint32_t row, bool is_placed) {
  const std::uint32_t taken = std::min(mesh.instances - done, cursor.most_instances);
  const bool is_last = done + taken == mesh.instances;
  InstancePart part{is_last ? 0 : InstancePart::repeated};
  if (const auto offset = plan_->record.instances) {
    // The zeros keep the record free of holes.
    const std::array<std::uint32_t, 4> start{mesh.first_instance + done, mesh.first_instance};
    std::memcpy(cursor.next_record() + *offset, start.data(), sizeof start);
    if (mesh.instances != 1 || mesh.first_instance != 0)
      part.count = is_last ? taken : InstancePart::whole_chunk;
    if (mesh.instances > InstanceStart::chunk) part.draw = done == 0 ? ++long_draws_ : long_draws_;
  }
  queue_.enqueue(PackedMesh(mesh.mesh), part,
                 is_placed ? cursor.link(placed_.index, row) : cursor.take_record(row));
  if (is_last) queue_.end_parts();
  return taken;
}

void Recording::draw_written(const InstancedMesh& mesh, Dirty heeded, const MaterialRef& material) {
  std::uint64_t row = 0;
  if (plan_->use.first_stage != FirstStage::vertex || !apply_written(heeded, material, row))
    return draw_dirty(mesh, heeded, material);
  if (plan_->is_instanced) {
    enqueue_part(mesh, 0, static_cast<std::uint32_t>(row), false);
  } else if (bind_record(!dirty::has_record(heeded))) {
    queue_.draw(PackedMesh(mesh.mesh), mesh.first_instance, mesh.instances);
  }
}

void Recording::draw_values(const InstancedMesh& mesh, std::span<const Value> values,
                            Arguments&& arguments) {
  bool is_standing = false;
  if (!accepts(Call::draw, nullptr) || mesh.instances == 0 || !allows_instances(mesh)) return;
  if (mesh.instances > UINT32_MAX - mesh.first_instance) {
    return static_cast<void>(
        stop(fail(ErrorCode::limit_exceeded, "a draw of ", mesh.instances, " instances from ",
                  mesh.first_instance, " passes the last instance index")));
  }
  if (!apply_values(values, arguments, is_standing)) return;
  if (!plan_->is_instanced) {
    if (arguments.is_placed() ? bind_placed() : bind_record(is_standing))
      queue_.draw(PackedMesh(mesh.mesh), mesh.first_instance, mesh.instances);
    return;
  }
  for (std::uint32_t done = 0;;) {
    done += enqueue_part(mesh, done, cursor.applied_row, arguments.is_placed());
    if (done == mesh.instances) return;
    // All instances share the draw's copy of a block that a shader may write.
    cursor.dirty &= ~plan_->writable_targets;
    if (!apply_arguments(arguments, is_standing)) return;
  }
}

bool Recording::bind_values(const Groups* groups, std::span<const Value> values,
                            Arguments&& arguments) {
  bool is_standing = false;
  return accepts(groups != nullptr ? Call::dispatch : Call::prepare, nullptr) &&
         apply_values(values, arguments, is_standing) &&
         (arguments.is_placed() ? bind_placed() : bind_record(is_standing)) && end_binding(groups);
}

detail::StoredValue Recording::store(const Value& first, std::size_t count) {
  const DrawState* const state = state_for("store");
  if (state == nullptr) return {};
  auto stored = context_.stored.store(state->layout(), first, count);
  if (!stored) stop(stored.error());
  if (!stored || count == 0) return {};
  stored->frame = cursor.frame;
  return *stored;
}

std::size_t Recording::repeat_draw(const HostType& type, const void* values, std::size_t count) {
  if (!cursor.merges() || has_error() || (cursor.dirty & dirty::skipped) != 0 ||
      plan_->record.blocks.size() != 1 || plan_->writable_targets != 0 ||
      plan_->blocks[plan_->record.blocks.front()].is_pooled ||
      state_->layout().schema.block_id(type, Schema::Use::draw_argument) !=
          plan_->record.blocks.front())
    return 0;
  const std::uint32_t block = plan_->record.blocks.front();
  const CopyPlan& copy = state_->layout().schema.blocks()[block].copy;
  if (copy.is_verbatim() && type.size == cursor.stride) {
    const std::uint32_t sent =
        stream_.send_records({static_cast<const std::byte*>(values), count * type.size});
    cursor.run->end += sent;
    if (sent != 0) return sent;
  }
  count = std::min<std::size_t>(count, cursor.record_end - cursor.record);
  pack_each(copy, cursor.next_record() + state_->layout().blocks[block].offset, cursor.stride,
            {&type, values}, count);
  const std::uint32_t end = cursor.record + static_cast<std::uint32_t>(count);
  if (std::uint64_t* const links = cursor.links) {
    const std::uint32_t offset = cursor.link_offset;
    constexpr std::uint32_t ring = detail::DrawCursor::buffered_links;
    std::uint64_t link = links[(cursor.record + offset - 1) % ring];
    for (std::uint32_t record = cursor.record; record != end; ++record)
      links[(record + offset) % ring] = ++link;
  }
  cursor.record = end;
  cursor.run->end += static_cast<std::uint32_t>(count);
  return count;
}

void Recording::upload(const std::shared_ptr<TableState>& table) {
  flush();
  if (has_error()) return;
  if (auto usable = table->check_usable_by(backend_); !usable)
    return static_cast<void>(stop(usable.error()));
  auto undo = table->upload(frame(), context_.uploading, queue_.counts.bytes_uploaded);
  if (!undo) return static_cast<void>(stop(undo.error()));
  if (*undo) context_.uploads.push_back({table, std::move(**undo)});
}

void Recording::change_order(bool is_order_free) {
  queue_.sort(is_order_free);
  cursor.stored_in_place = cursor.stored_copied = nullptr;
  if (!is_order_free || state_ == nullptr || has_error()) return;
  queue_.select(state_->layout(), plan_->kind);
  if (pipeline_ != 0) queue_.set_state(StateSlot::pipeline, {pipeline_});
  state_->select(*plan_, false);
}

void Recording::begin_batch(bool is_scoped, Order order) {
  batches_.open(is_scoped, order);
  note_batches();
}

void Recording::end_batch(bool is_scoped) {
  if (!batches_.close(is_scoped))
    return static_cast<void>(
        stop({ErrorCode::wrong_order, "end_batch() came without begin_batch()"}));
  note_batches();
  if (after_batch && !in_scope()) [[unlikely]] {
    std::exchange(after_batch, nullptr)();
  }
}

void Recording::forget_bindings() {
  flush();
  if (state_ != nullptr && !has_error()) state_->select(*plan_, false);
}

// The public calls are here, so that each is one function with the call that it passes on to.

void AnyCommands::attach(Recording* recording) {
  recording_ = recording;
  cursor_ = recording != nullptr ? &recording->cursor
                                 : const_cast<detail::DrawCursor*>(&detail::closed_cursor);
}

void AnyCommands::set_value(const Address* block, detail::Value value) {
  if (recording_ == nullptr) return;
  DrawState* const state = recording_->state_for("set");
  if (state != nullptr && !state->set(block, value)) recording_->set_in_newest(block, value);
}

void AnyCommands::set_material(const detail::MaterialRef& material) {
  if (recording_ == nullptr) return;
  if (DrawState* state = recording_->state_for("set")) state->set(material);
}

void AnyCommands::bind(Address where, const AnyRows& table) {
  if (recording_ == nullptr) return;
  if (DrawState* state = recording_->state_for("bind"))
    state->bind(where, detail::Access::state(table));
}

// The cursor has fields only while there is a recording with a state.
bool AnyCommands::replace_array(const detail::BlockField& field, Items items, bool is_argument) {
  DrawState* const state = recording_->open_state();
  return state != nullptr && state->replace_array(field.block, items, is_argument);
}

bool AnyCommands::make_room(Call kind) {
  return recording_ != nullptr && recording_->make_room(kind);
}

// The cursor has room for a record only while there is a recording.
template <Dirty Heeded>
void AnyCommands::draw_written(std::uint64_t range, std::uint64_t base,
                               const detail::MaterialRef& material) {
  recording_->draw_written(PackedMesh(range, base), Heeded, material);
}

template <Dirty Heeded>
bool AnyCommands::bind_written(const Groups* groups, const detail::MaterialRef& material) {
  constexpr bool prepares = (Heeded & dirty::refuses(Call::prepare)) != 0;
  return recording_->bind_written(prepares ? nullptr : groups, Heeded, material);
}

#define FERRY_CALLS_WITH(record, material)                                                     \
  template void AnyCommands::draw_written<dirty::heeded_by(Call::draw, record, material)>(     \
      std::uint64_t, std::uint64_t, const detail::MaterialRef&);                               \
  template bool AnyCommands::bind_written<dirty::heeded_by(Call::dispatch, record, material)>( \
      const Groups*, const detail::MaterialRef&);                                              \
  template bool AnyCommands::bind_written<dirty::heeded_by(Call::prepare, record, material)>(  \
      const Groups*, const detail::MaterialRef&)
FERRY_CALLS_WITH(false, false);
FERRY_CALLS_WITH(false, true);
FERRY_CALLS_WITH(true, false);
FERRY_CALLS_WITH(true, true);
#undef FERRY_CALLS_WITH

void AnyCommands::draw_written(const InstancedMesh& mesh, Dirty heeded,
                               const detail::MaterialRef& material) {
  recording_->draw_written(mesh, heeded, material);
}

bool AnyCommands::draw_in_place(PackedMesh mesh, std::uint32_t index, Dirty heeded,
                                const detail::MaterialRef& material) {
  return recording_->draw_in_place(mesh, index, heeded, material);
}

detail::StoredValue AnyCommands::store_values(detail::Value first, std::size_t count) {
  return recording_ != nullptr ? recording_->store(first, count) : detail::StoredValue{};
}

void AnyCommands::draw_values(const InstancedMesh& mesh, std::span<const detail::Value> values) {
  if (recording_ != nullptr) recording_->draw_values(mesh, values);
}

void AnyCommands::draw_values(PackedMesh mesh, std::span<const detail::Value> values) {
  if (recording_ != nullptr) recording_->draw_values(mesh, values);
}

bool AnyCommands::bind_values(const Groups* groups, std::span<const detail::Value> values) {
  return recording_ != nullptr && recording_->bind_values(groups, values);
}

std::size_t AnyCommands::repeat_draw(const HostType* type, const void* values, std::size_t count) {
  return recording_ != nullptr && count != 0 ? recording_->repeat_draw(*type, values, count) : 0;
}

void AnyCommands::use(const AnyLayout& layout) {
  if (recording_ != nullptr) recording_->use(detail::Access::layout(layout));
}

void AnyCommands::begin_batch(bool is_scoped, Order order) {
  if (recording_ != nullptr) recording_->begin_batch(is_scoped, order);
}

void AnyCommands::end_batch(bool is_scoped) {
  if (recording_ != nullptr) recording_->end_batch(is_scoped);
}

void AnyCommands::flush() {
  if (recording_ != nullptr) recording_->flush();
}

}  // namespace ferry
