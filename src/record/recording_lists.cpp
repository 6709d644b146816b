// The part of Recording that takes draw lists.
#include <cstring>

#include "message.hpp"
#include "record/recording.hpp"
#include "resources/access.hpp"

namespace ferry {
namespace {

/// With more runs than one for this many places, a list is cheaper to record as indirect calls.
constexpr std::uint32_t places_worth_a_call = 128;
constexpr std::uint32_t fewest_calls_worth_saving = 8;

Error not_one_call(const DrawListState& list, std::string_view reason) {
  return fail(ErrorCode::unsupported, "the GpuDrawList of table '", list.table->rows.name(),
              "' can't be one indirect call: ", reason);
}

std::string why_materials_differ(const ProgramPlan& plan) {
  return text("its materials need different bindings; make a list for each set of textures",
              plan.is_linked ? ""
                             : ", and for each material that holds a value, since the program has "
                               "no material table");
}

std::uint32_t first_draw(const DrawListState& list) {
  return list.drawn().next(0, list.entries().extent());
}

/// Whether the links that the list has name a row that serves `plan`, for the draw at `place`.
bool has_row_for(const DrawListState& list, std::uint32_t place, const ProgramPlan& plan) {
  if (plan.row_parts.empty()) return true;
  const MaterialVersion* material = list.version(list.entry(place).material);
  return material != nullptr && material->row && (material->index.lacks & plan.row_reads) == 0;
}

/// The place of a draw that can stand for all of a group's.
std::uint32_t first_draw(const DrawGroups& groups, std::uint32_t group) {
  return groups.instances.members(groups.commands.members(group).front()).front();
}

}  // namespace

void Recording::upload(DrawListState& list) {
  upload(list.table);
  if (has_error()) return;
  if (auto compiled = list.compile(); !compiled) return static_cast<void>(stop(compiled.error()));
  upload(list.draws);
  if (list.is_linked()) upload(list.links);
  if (list.copies()) upload(list.copies());
}

/// It is false for an empty list too.
bool Recording::can_draw(const DrawListState& list) {
  if (!accepts(detail::Call::draw, nullptr)) return false;
  if (auto current = list.check_current(backend_); !current) return stop(current.error());
  // The list's rows may be newer than the material buffer that is bound.
  cursor.dirty |= plan_->targets & dirty::material_row;
  return list.entries().size() != 0;
}

/// Why the list's indirect commands do not serve the program in use; null if they do.
const char* Recording::obstacle(const DrawListState& list) const {
  const FamilyLayout& layout = state_->layout();
  const auto target = list.table->target_in(layout);
  // A mesh program finds a draw's link by the place of its command, and checks no command itself.
  if (plan_->use.first_stage != FirstStage::vertex &&
      (list.is_order_free() || !list.is_linked() || list.mixes_sources() ||
       !queue_.most_groups().allow(list.most_groups())))
    return "its commands do not suit a program with a mesh shader";
  if (plan_->record.is_long)
    return "the program reads its instance index or a per-draw runtime array, for which a row has "
           "no room";
  if (!target || !target->in_place ||
      plan_->record.binding != RecordFormat::Binding::instance_index ||
      plan_->record.blocks.front() != target->block ||
      list.window_rows() != list.table->window_rows(layout))
    return "the program does not read the table's rows in place, on the batch route";
  if (list.is_linked() != plan_->is_linked)
    return "it was last uploaded for shaders that differ from these in having a material table";
  if (plan_->binds_row_parts)
    return "the program binds each material, as it can't read the material table";
  if (plan_->writable_targets != 0)
    return "each draw needs its own copy of a block that a shader may write";
  return nullptr;
}

/// Binds all that the draw at `place` reads, and so all that bind alike.
bool Recording::apply_listed(const DrawListState& list, std::uint32_t place,
                             const Placement& links) {
  const DrawListState::Entry entry = list.entry(place);
  return apply_listed(list, entry.material,
                      list.table->window_of(entry.row.index, list.window_rows(), frame()).place,
                      links);
}

bool Recording::apply_listed(const DrawListState& list, std::uint32_t material,
                             const Placement& records, const Placement& links) {
  state_->take_none();
  queue_.before_refill();
  stream_.show_list(records, links);
  return state_->apply(detail::Access::version(list.material(material)).get(), material != 0);
}

/// Binds all that the list's draws read, with rows and `links` of the frame, if they bind alike.
bool Recording::link_afresh(const DrawListState& list, Placement& links) {
  const std::uint32_t extent = list.entries().extent();
  if (plan_->is_linked) {
    const auto room = context_.shared.allocate(extent * std::uint32_t{sizeof(DrawLink)},
                                               backend_.traits.buffer_alignment);
    if (!room) return stop(room.error());
    links = *room;
  }
  // The standing material alone can keep its own row and groups.
  const bool has_materials = list.material_count() != 0;
  if (has_materials) state_->begin_common_bindings(list.material_count() + 1);
  material_rows_.assign(list.material_extent(), no_id);
  std::optional<std::uint64_t> binds;
  bool is_applied = true;
  for (std::uint32_t place = first_draw(list); place != extent && !has_error();
       place = list.drawn().next(place + 1, extent)) {
    const DrawListState::Entry entry = list.entry(place);
    std::uint32_t& row = material_rows_[entry.material];
    if (row == no_id) {
      is_applied = apply_listed(list, place, links);
      if (!is_applied) break;
      if (binds.value_or(state_->binds()) != state_->binds())
        stop(not_one_call(list, why_materials_differ(*plan_)));
      binds = state_->binds();
      row = cursor.applied_row;
    }
    const std::uint64_t link = entry.row.index % list.window_rows() | std::uint64_t{row} << 32;
    if (plan_->is_linked) std::memcpy(links.bytes() + place * sizeof link, &link, sizeof link);
  }
  if (has_materials) state_->end_common_bindings();
  return (is_applied && !has_error()) || count_skipped(list.entries().size());
}

void Recording::draw(const DrawListState& list) {
  if (list.is_order_free()) return draw_groups(list, {});
  if (!can_draw(list)) return;
  const std::uint32_t extent = list.entries().extent();
  const bool has_materials = list.material_count() != 0;
  if (obstacle(list) != nullptr || (has_materials && list.compiled_for() != &state_->layout())) {
    draw_one_by_one(list, first_draw(list), extent);
    return;
  }
  Placement links;
  if (!has_materials && !plan_->row_parts.empty()) {
    if (!link_afresh(list, links)) return;
  } else if (list.is_linked()) {
    links = *list.links->all_rows(frame());
  }
  std::uint32_t walked = 0;
  for (std::uint32_t first = first_draw(list), end = 0; first != extent; first = end) {
    end = list.call_starts().next(first + 1, extent);
    if (has_materials && !has_row_for(list, first, *plan_)) {
      while (end != extent && !has_row_for(list, end, *plan_))
        end = list.call_starts().next(end + 1, extent);
      walked += draw_one_by_one(list, first, end);
    } else if (apply_listed(list, first, links)) {
      draw_stretch(list, first, end);
    } else {
      for (; first != end; first = list.drawn().next(first + 1, end), ++walked) count_skipped();
    }
    if (has_error()) return;
  }
  queue_.counts.draws += list.entries().size() - walked;
}

/// Records draws that bind alike, from the place `first`, which has one, up to `end`.
void Recording::draw_stretch(const DrawListState& list, std::uint32_t first, std::uint32_t end) {
  constexpr std::uint32_t stride = sizeof(ListedDraw);
  if (list.entry(first).mesh.source == Mesh::Source::tasks) {
    return queue_.draw_indirect({Mesh::Source::tasks,
                                 list.draws->all_rows(frame())->page,
                                 first * stride,
                                 *list.drawn().previous(end) + 1 - first,
                                 stride,
                                 {},
                                 first});
  }
  const std::uint32_t extent = list.entries().extent();
  const std::uint32_t runs = list.run_starts().size() - (extent - list.entries().size());
  const bool is_scattered =
      backend_.traits.multi_draw == MultiDraw::strided &&
      runs > std::max(extent / places_worth_a_call, fewest_calls_worth_saving) &&
      queue_.drained().can_draw_indirect(list.entry(first).mesh.source);
  while (first != end) {
    const Mesh mesh = list.entry(first).mesh;
    const std::uint32_t run_end = list.run_starts().next(first + 1, end);
    const std::uint32_t next_run = list.drawn().next(run_end, end);
    // A long run is one instanced draw even so, which the GPU takes faster than a command for each.
    const std::uint32_t long_run =
        is_scattered ? list.run_starts().next_before_gap(first, end) : first;
    if (long_run <= next_run) {
      queue_.add_listed(detail::PackedMesh(mesh), list.instance_of(first), run_end - first);
      first = next_run;
      continue;
    }
    queue_.flush_listed();
    queue_.draw_indirect({mesh.source, list.draws->all_rows(frame())->page, first * stride,
                          *list.drawn().previous(long_run) + 1 - first, stride});
    first = long_run;
  }
  queue_.flush_listed();
}

/// Takes the draws from the place `first` up to `end` as the host's own loop would give them, and
/// returns how many there were.
std::uint32_t Recording::draw_one_by_one(const DrawListState& list, std::uint32_t first,
                                         std::uint32_t end) {
  const bool is_in_own_batch = !in_batch();
  if (is_in_own_batch) begin_batch(false, Order::as_given);
  std::uint32_t count = 0;
  for (; first != end && !has_error(); first = list.drawn().next(first + 1, end), ++count)
    draw_listed(list, first);
  if (is_in_own_batch) {
    queue_.flushed(queue_.counts.run_ends.list);
    end_batch(false);
  }
  return count;
}

inline void Recording::draw_listed(const DrawListState& list, std::uint32_t place) {
  const DrawListState::Entry entry = list.entry(place);
  const TableRow row{list.table.get(), entry.row};
  const std::array<Value, 2> values{
      {{&host_type<TableRow>, &row}, {&host_type<AnyMaterial>, &list.material(entry.material)}}};
  draw_values(detail::PackedMesh(entry.mesh), std::span(values).first(entry.material != 0 ? 2 : 1));
}

void Recording::draw_groups(const DrawListState& list, const PipelineChoice& choose) {
  if (has_error()) return;
  const bool is_empty = list.entries().size() == 0;
  if (choose && !list.has_pipelines() && !(is_empty && list.is_order_free())) {
    return static_cast<void>(stop(fail(ErrorCode::invalid_argument, list.label(),
                                       " has no pipelines to choose others for; call use(), and "
                                       "give draw() only the list")));
  }
  if (auto current = list.check_current(backend_); !current)
    return static_cast<void>(stop(current.error()));
  if (auto renders = context_.encoder->check_renders(); !renders)
    return static_cast<void>(stop(renders.error()));
  if (is_empty || (!list.has_pipelines() && !can_draw(list))) return;

  auto layout_after = state_ != nullptr ? state_->layout().held.lock() : nullptr;
  // A batch skips the binds that change nothing, and merges the draws that must be walked.
  begin_batch(false, Order::as_given);
  std::uint32_t pipeline = no_id;
  std::uint32_t geometry = 0;
  bool is_drawn = false;
  bool must_walk = false;
  for (const auto& [key, group] : list.groups().all()) {
    if (std::exchange(pipeline, key.pipeline) != key.pipeline) {
      is_drawn = (pipeline == 0 || use_listed(list.pipeline(pipeline), choose)) && can_draw(list);
      must_walk = is_drawn && (obstacle(list) != nullptr ||
                               (list.needs_copies() && !list.has_current_copies()));
    }
    if (has_error()) break;
    if (!is_drawn) continue;
    if (std::exchange(geometry, key.geometry) != key.geometry) {
      for (const auto& [slot, value, reference] : list.geometry(geometry))
        set_state(StateSlot{slot}, value);
    }
    draw_group(list, group, must_walk);
  }
  queue_.flushed(queue_.counts.run_ends.list);
  // Which pipeline came last is the list's own affair, so no later draw may rely on it.
  if (list.has_pipelines() && state_ != nullptr)
    use(layout_after ? layout_after : state_->layout().held.lock());
  end_batch(false);
}

/// Returns false if the pipeline's draws are to be left out.
bool Recording::use_listed(const detail::ListedPipeline& own, const PipelineChoice& choose) {
  const detail::ListedPipeline chosen = choose ? choose(own.handle) : own;
  if (chosen == detail::ListedPipeline{}) return false;
  use(chosen.layout, chosen.plan, chosen.handle);
  return true;
}

void Recording::draw_group(const DrawListState& list, std::uint32_t group, bool must_walk) {
  const DrawGroups& groups = list.groups();
  const std::uint32_t first = first_draw(groups, group);
  if (must_walk || (list.entry(first).material != 0 && list.compiled_for() != &state_->layout()) ||
      !has_row_for(list, first, *plan_)) {
    for (const std::uint32_t command : groups.commands.members(group)) {
      for (const std::uint32_t place : groups.instances.members(command)) draw_listed(list, place);
    }
  } else if (list.needs_copies() ? draw_copies(list, group) : draw_commands(list, group)) {
    queue_.counts.draws += groups.draw_count(group);
  } else {
    count_skipped(groups.draw_count(group));
  }
}

/// Draws a group whose instances number its links or the table's rows. It and draw_copies() return
/// false if the group lacks a value or an object, or the recorder has stopped.
bool Recording::draw_commands(const DrawListState& list, std::uint32_t group) {
  const DrawGroups& groups = list.groups();
  const std::uint32_t first = first_draw(groups, group);
  if (!apply_listed(list, first, list.is_linked() ? *list.links->all_rows(frame()) : Placement{}))
    return false;
  const std::span<const std::uint32_t> commands = groups.commands.members(group);
  if (commands.size() > 1 && backend_.traits.multi_draw == MultiDraw::strided &&
      queue_.drained().can_draw_indirect(list.entry(first).mesh.source)) {
    constexpr std::uint32_t stride = sizeof(ListedDraw);
    queue_.draw_indirect({list.entry(first).mesh.source, list.draws->all_rows(frame())->page,
                          groups.commands.first_slot(group) * stride,
                          static_cast<std::uint32_t>(commands.size()), stride});
    return true;
  }
  for (const std::uint32_t command : commands) {
    const std::span<const std::uint32_t> places = groups.instances.members(command);
    queue_.add_listed(detail::PackedMesh(list.entry(places.front()).mesh),
                      list.first_instance(command), static_cast<std::uint32_t>(places.size()));
  }
  queue_.flush_listed();
  return true;
}

/// Draws a group whose instances number the list's copies of its rows, a window at a time.
bool Recording::draw_copies(const DrawListState& list, std::uint32_t group) {
  const DrawGroups& groups = list.groups();
  TableState::Window window;
  for (const std::uint32_t command : groups.commands.members(group)) {
    const std::span<const std::uint32_t> places = groups.instances.members(command);
    const DrawListState::Entry entry = list.entry(places.front());
    std::uint32_t slot = list.first_instance(command);
    for (const auto end = static_cast<std::uint32_t>(slot + places.size()); slot < end;
         slot = window.end) {
      if (slot < window.first || slot >= window.end) {
        queue_.flush_listed();
        window = list.copies()->window_of(slot, list.window_rows(), frame());
        if (!apply_listed(list, entry.material, window.place, {})) return false;
      }
      queue_.add_listed(detail::PackedMesh(entry.mesh), slot - window.first,
                        std::min(end, window.end) - slot);
    }
  }
  queue_.flush_listed();
  return true;
}

void Recording::draw(const GpuDrawListState& chosen) {
  const DrawListState& list = *chosen.list;
  if (!can_draw(list)) return;
  if (auto written = chosen.check_written(); !written)
    return static_cast<void>(stop(written.error()));
  const char* reason =
      plan_->use.first_stage == FirstStage::vertex
          ? obstacle(list)
          : "the program has a mesh shader, whose commands can't name a row; cull in a task shader";
  if (reason == nullptr && list.mixes_sources()) reason = "some meshes are indexed and some not";
  if (reason == nullptr && list.mixes_windows())
    reason = "its rows lie further apart than one descriptor can span";
  const std::uint32_t first = first_draw(list);
  if (reason == nullptr && !queue_.drained().can_draw_indirect(list.entry(first).mesh.source))
    reason = "this driver would ignore the index buffer's offset; bind it at 0";
  if (reason != nullptr) return static_cast<void>(stop(not_one_call(list, reason)));

  Placement links;
  if ((list.compiled_for() == &state_->layout() || list.material_count() == 0) &&
      list.call_starts().size() == 1 && has_row_for(list, first, *plan_)) {
    if (list.is_linked()) links = *list.links->all_rows(frame());
    if (!apply_listed(list, first, links))
      return static_cast<void>(count_skipped(list.entries().size()));
  } else if (!link_afresh(list, links)) {
    return;
  }
  queue_.drained();
  const std::uint64_t calls_before = queue_.counts.draw_calls;
  queue_.draw_indirect(chosen.commands(frame(), list.entry(first).mesh.source));
  queue_.counts.draws += queue_.counts.draw_calls - calls_before;
}

void Recording::dispatch_into(GpuDrawListState& chosen, const Address& block, const Groups& groups,
                              std::span<const Value> values) {
  flush();
  const auto fill = [&]() -> Result<void> {
    if (auto current = chosen.list->check_current(backend_); !current) return current;
    const auto resource = state_->layout().find_bindable(block);
    if (!resource) return resource.error();
    if (auto fits = chosen.check_fits(state_->layout().schema.resources()[*resource]); !fits)
      return fits;
    if (auto same = plan_->check_view(state_->layout().schema, *resource); !same) return same;
    const auto buffer = chosen.begin_writing(frame(), queue_.drained());
    if (!buffer) return buffer.error();
    state_->bind(*resource, *buffer);
    // A dispatch that is skipped leaves a count of 0.
    if (bind_values(&groups, values) || !has_error()) chosen.end_writing(queue_.drained());
    return {};
  };
  if (!accepts(detail::Call::dispatch, "dispatch_into")) return;
  if (auto done = fill(); !done) stop(done.error());
}

void AnyCommands::bind(Address where, const DrawList& list) {
  if (recording_ == nullptr) return;
  const DrawListState& own = *detail::Access::state(list);
  if (auto ordered = own.check_readable_by_shaders(); !ordered)
    return static_cast<void>(recording_->stop(ordered.error()));
  if (DrawState* state = recording_->state_for("bind")) state->bind(where, own.draws);
}

void AnyCommands::draw(const DrawList& list) {
  if (recording_ != nullptr) recording_->draw(*detail::Access::state(list));
}

void AnyCommands::draw(const GpuDrawList& list) {
  if (recording_ != nullptr) recording_->draw(*detail::Access::state(list));
}

void AnyCommands::draw_chosen(const DrawList& list,
                              const std::function<AnyDrawPipeline(std::uint64_t)>& choose) {
  if (recording_ == nullptr) return;
  recording_->draw_groups(*detail::Access::state(list), [&choose](Handle own) {
    AnyDrawPipeline chosen = choose(own);
    return std::move(detail::Access::state(chosen));
  });
}

void AnyCommands::dispatch_values(GpuDrawList& list, const Address& block, const Groups& groups,
                                  std::span<const detail::Value> values) {
  if (recording_ != nullptr)
    recording_->dispatch_into(*detail::Access::state(list), block, groups, values);
}

}  // namespace ferry
