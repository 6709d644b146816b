// The part of Recording that takes draw lists.
#include "message.hpp"
#include "record/links.hpp"
#include "vulkan/gpu_draw_list_state.hpp"
#include "vulkan/recording.hpp"

namespace ferry::vk {
namespace {

/// One of a list's draws, as the arguments of draw().
class ListedArguments {
 public:
  ListedArguments(const DrawListState& list, std::uint32_t place)
      : entry_(list.entry(place)),
        row_{list.table.get(), entry_.row},
        values_{detail::erase(row_), detail::erase(list.material(entry_.material))} {}
  ListedArguments(const ListedArguments&) = delete;
  ListedArguments& operator=(const ListedArguments&) = delete;

  [[nodiscard]] const Mesh& mesh() const { return entry_.mesh; }
  [[nodiscard]] std::span<const detail::Value> values() const {
    return std::span(values_).first(entry_.material != 0 ? 2 : 1);
  }
  [[nodiscard]] const void* signature() const {
    if (entry_.material == 0) return &detail::signature<TableRow>;
    return &detail::signature<TableRow, Material>;
  }

 private:
  DrawListState::Entry entry_;
  TableRow row_;
  std::array<detail::Value, 2> values_;
};

Error not_one_call(const DrawListState& list, std::string_view reason) {
  return fail(ErrorCode::unsupported, "the GpuDrawList of table '", list.table->rows.name(),
              "' can't be one indirect call: ", reason);
}

}  // namespace

void Recording::upload(DrawListState& list) {
  upload(list.table);
  if (error_) return;
  if (auto compiled = list.compile(); !compiled) return stop(compiled.error());
  upload(list.draws);
  if (list.is_linked()) upload(list.links);
}

bool Recording::can_draw(const DrawListState& list) {
  after_draws();
  if (!has_program_for(VK_PIPELINE_BIND_POINT_GRAPHICS, "draw")) return false;
  if (auto current = list.check_current(device_); !current) stop(current.error());
  return !error_ && list.entries().size() != 0;
}

bool Recording::deliver(const DrawListState& list, std::uint32_t place) {
  if (program_->reads_table) state_->feed_of(*program_)->catch_up();
  const Placement links = list.is_linked() ? list.links->all_rows(frame_) : Placement{};
  const auto delivered =
      state_->deliver_listed(*program_, ListedArguments(list, place).values(), links, writer_);
  if (!delivered) stop(delivered.error());
  return !error_;
}

bool Recording::deliver_afresh(const DrawListState& list) {
  const MaterialFeed* const feed = state_->feed_of(*program_);
  const std::uint32_t places = list.entries().extent();
  Placement links;
  const auto deliver_all = [&]() -> Result<void> {
    if (feed != nullptr) {
      const auto room =
          workspace_.pages().shared.allocate(places * std::uint32_t{sizeof(DrawLink)},
                                             std::max(device_.limits.storage.alignment, 16U));
      if (!room) return room.error();
      links = *room;
    }
    if (auto begun = state_->begin_common_bindings(list.material_count() + 1); !begun) return begun;
    material_rows_.assign(list.material_extent(), std::nullopt);
    bool is_first = true;
    for (std::uint32_t place = 0; place < places; ++place) {
      if (!list.entries().exists(place)) continue;
      const DrawListState::Entry entry = list.entry(place);
      std::optional<std::uint32_t>& row = material_rows_[entry.material];
      if (!row) {
        const auto bound = state_->deliver_listed(*program_, ListedArguments(list, place).values(),
                                                  links, writer_);
        if (!bound) return bound.error();
        if (!std::exchange(is_first, false) && *bound)
          return not_one_call(
              list, "its materials need different bindings; make a list for each set of textures");
        row = feed != nullptr ? feed->row() : 0;
      }
      if (feed != nullptr)
        write_link(links.bytes() + place * sizeof(DrawLink), {entry.row.index, *row});
    }
    return {};
  };
  if (auto delivered = deliver_all(); !delivered) stop(delivered.error());
  state_->end_common_bindings();
  return !error_;
}

void Recording::draw(const DrawListState& list) {
  if (!can_draw(list)) return;
  // A lane changes the material several times faster than deliver() does.
  const bool rebinds_often = list.pieces().bindings() > 1 + list.entries().size() / 8;
  const bool is_compiled = list.is_compiled_for(state_->family(), *program_);
  if (rebinds_often || list.obstacle(state_->family(), *program_) ||
      (!is_compiled && list.material_count() != 0))
    return draw_one_by_one(list);
  if (!is_compiled && !deliver_afresh(list)) return;

  VkBuffer commands = buffer_of(list.draws->use_in(frame_));
  constexpr std::uint32_t stride = sizeof(ListedDraw);
  const std::uint64_t calls_before = writer_.counts.draw_calls;
  for (const auto& [draw, first, end, instances, rebinds] : list.pieces().all()) {
    if (rebinds && is_compiled && !deliver(list, first)) {
      return writer_.count_draws(writer_.counts.draw_calls - calls_before, program_->sets.size());
    }
    if (instances != 0) {
      writer_.draw(draw.mesh, draw.instance, instances);
    } else {
      writer_.draw_indirect({draw.mesh.source, commands, first * stride, end - first, stride});
    }
  }
  writer_.count_draws(list.entries().size(), program_->sets.size());
}

void Recording::draw_one_by_one(const DrawListState& list) {
  const bool in_own_batch = !in_batch();
  if (in_own_batch) begin_batch();
  for (std::uint32_t place = 0; place < list.entries().extent() && !error_; ++place) {
    if (!list.entries().exists(place)) continue;
    const ListedArguments arguments(list, place);
    draw(arguments.mesh(), arguments.values(), arguments.signature());
  }
  if (in_own_batch) end_batch();
}

void Recording::draw(const GpuDrawListState& chosen) {
  const DrawListState& list = *chosen.list;
  if (!can_draw(list)) return;
  if (auto written = chosen.check_written(); !written) return stop(written.error());
  auto obstacle = list.obstacle(state_->family(), *program_);
  if (!obstacle && list.pieces().mixes_sources()) obstacle = "some meshes are indexed and some not";
  if (obstacle) return stop(not_one_call(list, *obstacle));
  const DrawPieces::Piece& first = list.pieces().all().front();
  const bool serves =
      list.is_compiled_for(state_->family(), *program_) && list.pieces().bindings() == 1;
  if (!(serves ? deliver(list, first.first) : deliver_afresh(list))) return;
  const std::uint64_t calls_before = writer_.counts.draw_calls;
  chosen.draw(frame_, first.draw.mesh.source, writer_);
  writer_.count_draws(writer_.counts.draw_calls - calls_before, program_->sets.size());
}

void Recording::dispatch_into(GpuDrawListState& chosen, const Address& block, const Groups& groups,
                              std::span<const Value> values) {
  flush();
  if (!has_program_for(VK_PIPELINE_BIND_POINT_COMPUTE, "dispatch_into")) return;
  if (auto current = chosen.list->check_current(device_); !current) return stop(current.error());
  const Family& family = state_->family();
  const auto resource = family.find_bindable(block);
  if (!resource) return stop(resource.error());
  if (auto fits = chosen.check_fits(family.schema.resources()[*resource]); !fits)
    return stop(fits.error());
  const auto buffer = chosen.begin_writing(frame_, writer_.flushed());
  if (!buffer) return stop(buffer.error());
  bind(block, *buffer, 0);
  dispatch(groups, values);
  if (!error_) chosen.end_writing(writer_.flushed());
}

}  // namespace ferry::vk
