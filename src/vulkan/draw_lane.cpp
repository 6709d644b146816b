#include "vulkan/draw_lane.hpp"

#include "align.hpp"

namespace ferry::vk {
namespace {

std::uint32_t padded_size(const FamilyState& state, std::uint32_t block) {
  return state.family().schema.blocks()[block].copy.padded_size();
}

}  // namespace

void DrawLane::open(FamilyState& state, const Family::Member& program,
                    std::span<const Value> arguments, const void* signature, bool merging) {
  if (program.reads_table && !program.reads_record) return;
  const auto block = driver_.assign(state.values(), program, arguments);
  if (!block) return;
  route_ = state.family().deliveries[*block].route;
  materials_.open(state, program, arguments);
  if (route_ == Route::batch) {
    driver_.aim_at_records(state.family().record->stride, merging);
    if (const MaterialFeed* feed = state.feed_of(program)) {
      driver_.link_records(feed->row(), materials_.argument().has_value());
      if (const MaterialTable::View* table = materials_.table_alone()) {
        lane().materials.first_key = table->rows->key_of(1);
        lane().materials.keys = table->generation;
      }
    }
  } else if (route_ == Route::push) {
    aim_at_push(state, *block);
  } else if (!(route_ == Route::inline_block ? aim_at_inline(state, *block)
                                             : aim_at_buffer(state, *block))) {
    return;
  }
  sets_ = program.sets.size();
  if (!merging) commands_ = writer_.flushed();
  driver_.open(signature);
}

bool DrawLane::aim_at_buffer(FamilyState& state, std::uint32_t block) {
  const Family::Delivery& delivery = state.family().deliveries[block];
  location_ = delivery.location;
  set_ = &state.set_state(location_.set);
  // The last value may be an old one in another page, which the descriptor then still names.
  const Placement rest = pages_.per_draw.rest_of_page(delivery.alignment);
  if (rest.page == nullptr || !set_->points_into(location_, *rest.page)) return false;
  driver_.aim_at_buffer(rest, align_up(padded_size(state, block), delivery.alignment),
                        delivery.size);
  return true;
}

bool DrawLane::aim_at_inline(FamilyState& state, std::uint32_t block) {
  const Family::Delivery& delivery = state.family().deliveries[block];
  location_ = delivery.location;
  set_ = &state.set_state(location_.set);
  inline_size_ = delivery.size;
  driver_.aim_at_scratch(padded_size(state, block), inline_size_);
  return set_->is_complete();
}

void DrawLane::aim_at_push(FamilyState& state, std::uint32_t block) {
  const PipelineLayout& layout = *state.family().layout;
  push_constants_ = layout.device().vkCmdPushConstants;
  pipeline_layout_ = layout.handle();
  push_range_ = layout.push_range();
  state.forget_push();
  driver_.aim_at_scratch(padded_size(state, block), push_range_.size);
}

bool DrawLane::write_with_material(const Mesh& mesh, std::span<const Value> arguments,
                                   const void* signature) {
  const auto& argument = materials_.argument();
  if (!argument || !driver_.serves_but_for(*argument, arguments, signature)) return false;
  const MaterialVersion* version = materials_.accept(arguments);
  if (version == nullptr) return false;
  lane().materials.repeated_row = materials_.row_of(*version);
  driver_.write_after([&] { materials_.bind(*version, writer_); }, *argument, mesh, arguments);
  return true;
}

Result<void> DrawLane::draw_with_new_set(const Mesh& mesh) {
  if (auto bound = set_->bind(writer_, pages_.shared); !bound) return bound;
  ++lane().next;
  writer_.draw_uncounted(commands_, mesh, 0, 1);
  return {};
}

FERRY_DETAIL_NOINLINE void DrawLane::push_and_draw(ferry::detail::PackedMesh mesh) {
  push_constants_(commands_, pipeline_layout_, push_range_.stageFlags, 0, push_range_.size,
                  lane().borrowed);
  ++lane().next;
  writer_.draw_uncounted(commands_, mesh.unpack(), 0, 1);
}

}  // namespace ferry::vk
