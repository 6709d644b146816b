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

std::uint32_t first_draw(const DrawListState& list) {
  return list.drawn().next(0, list.entries().extent());
}

/// Whether the links that the list has name a row that serves `plan`, for the draw at `place`.
bool has_row_for(const DrawListState& list, std::uint32_t place, const ProgramPlan& plan) {
  if (plan.row_parts.empty()) return true;
  const MaterialVersion* material = list.version(list.entry(place).material);
  return material != nullptr && material->row && (material->index.lacks & plan.row_reads) == 0;
}

}  // namespace

void Recording::upload(DrawListState& list) {
  upload(list.table);
  if (has_error()) return;
  if (auto compiled = list.compile(); !compiled) return static_cast<void>(stop(compiled.error()));
  upload(list.draws);
  if (list.is_linked()) upload(list.links);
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
  state_->take_none();
  queue_.before_refill();
  stream_.show_list(list.table->window_of(entry.row.index, list.window_rows(), frame()).place,
                    links);
  return state_->apply(detail::Access::version(list.material(entry.material)).get(),
                       entry.material != 0);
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
        stop(not_one_call(
            list, "its materials need different bindings; make a list for each set of textures"));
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
  const std::uint32_t extent = list.entries().extent();
  const std::uint32_t runs = list.run_starts().size() - (extent - list.entries().size());
  const bool is_scattered =
      backend_.traits.merges_meshes &&
      runs > std::max(extent / places_worth_a_call, fewest_calls_worth_saving);
  while (first != end) {
    const Mesh mesh = list.entry(first).mesh;
    const std::uint32_t run_end = list.run_starts().next(first + 1, end);
    const std::uint32_t next_run = list.drawn().next(run_end, end);
    // A long run is one instanced draw even so, which the GPU takes faster than a command for each.
    const std::uint32_t long_run =
        is_scattered ? list.run_starts().next_before_gap(first, end) : first;
    if (long_run <= next_run) {
      queue_.draw_instances(detail::PackedMesh(mesh), list.instance_of(first), run_end - first);
      first = next_run;
      continue;
    }
    constexpr std::uint32_t stride = sizeof(ListedDraw);
    queue_.draw_indirect({mesh.source, list.draws->all_rows(frame())->page, first * stride,
                          *list.drawn().previous(long_run) + 1 - first, stride});
    first = long_run;
  }
}

/// Takes the draws from the place `first` up to `end` as the host's own loop would give them, and
/// returns how many there were.
std::uint32_t Recording::draw_one_by_one(const DrawListState& list, std::uint32_t first,
                                         std::uint32_t end) {
  const bool is_in_own_batch = !in_batch();
  if (is_in_own_batch) begin_batch(false, Order::as_given);
  std::uint32_t count = 0;
  for (; first != end && !has_error(); first = list.drawn().next(first + 1, end), ++count) {
    const DrawListState::Entry entry = list.entry(first);
    const TableRow row{list.table.get(), entry.row};
    const std::array<Value, 2> values{
        {{&host_type<TableRow>, &row}, {&host_type<AnyMaterial>, &list.material(entry.material)}}};
    draw_values(detail::PackedMesh(entry.mesh),
                std::span(values).first(entry.material != 0 ? 2 : 1));
  }
  if (is_in_own_batch) end_batch(false);
  return count;
}

void Recording::draw(const GpuDrawListState& chosen) {
  const DrawListState& list = *chosen.list;
  if (!can_draw(list)) return;
  if (auto written = chosen.check_written(); !written)
    return static_cast<void>(stop(written.error()));
  const char* reason = obstacle(list);
  if (reason == nullptr && list.mixes_sources()) reason = "some meshes are indexed and some not";
  if (reason == nullptr && list.mixes_windows())
    reason = "its rows lie further apart than one descriptor can span";
  if (reason != nullptr) return static_cast<void>(stop(not_one_call(list, reason)));

  const std::uint32_t first = first_draw(list);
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

}  // namespace ferry
