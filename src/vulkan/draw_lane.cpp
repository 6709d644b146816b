#include "vulkan/draw_lane.hpp"

#include <algorithm>

#include "align.hpp"

namespace ferry::vk {
namespace {

std::uint32_t padded_size(const FamilyState& state, std::uint32_t block) {
  return BlockValue::padded_size(state.family().schema.blocks()[block].copy);
}

}  // namespace

void DrawLane::open(FamilyState& state, const Family::Member& program,
                    std::span<const Value> arguments, const void* signature, bool merging) {
  const auto block = driver_.assign(state.values(), program, arguments);
  if (!block) return;
  route_ = state.family().deliveries[*block].route;
  if (route_ == Route::batch) {
    driver_.aim_at_records(state.family().record->stride, merging);
  } else if (route_ == Route::push) {
    aim_at_push(state, *block);
  } else if (!(route_ == Route::inline_block ? aim_at_inline(state, *block)
                                             : aim_at_buffer(state, *block))) {
    return;
  }
  note_material(state, program, arguments);
  sets_ = program.sets.size();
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
  driver_.aim_at_scratch(padded_size(state, block));
  return set_->is_complete();
}

void DrawLane::aim_at_push(FamilyState& state, std::uint32_t block) {
  const PipelineLayout& layout = *state.family().layout;
  push_constants_ = layout.device().vkCmdPushConstants;
  pipeline_layout_ = layout.handle();
  push_range_ = layout.push_range();
  state.forget_push();
  driver_.aim_at_scratch(padded_size(state, block));
}

void DrawLane::note_material(FamilyState& state, const Family::Member& program,
                             std::span<const Value> arguments) {
  material_.reset();
  const auto argument = std::ranges::find(arguments, HostType::Kind::material,
                                          [](const Value& each) { return each.type->kind; });
  if (argument == arguments.end()) return;
  const MaterialVersion::WholeSet& whole = state.values().material()->whole_set;
  if (whole.handle == VK_NULL_HANDLE) return;
  const bool is_read = std::ranges::count(program.sets, whole.number, &Family::SetUse::number) != 0;
  SetState* set = is_read ? &state.set_state(whole.number) : nullptr;
  if (is_read && !set->has_lasting()) return;  // Another argument overrides a part of it.
  material_ = {static_cast<std::size_t>(argument - arguments.begin()), &state.family(),
               whole.number, set};
}

bool DrawLane::write_with_material(const Mesh& mesh, std::span<const Value> arguments,
                                   const void* signature) {
  if (!material_ || !driver_.serves_but_for(material_->index, arguments, signature)) return false;
  const auto& material = *static_cast<const Material*>(arguments[material_->index].data);
  const MaterialVersion* version = MaterialVersion::of(material).get();
  if (version != nullptr) version = version->if_ready_for(*material_->family);
  if (version == nullptr) return false;
  const MaterialVersion::WholeSet& whole = version->whole_set;
  if (whole.handle == VK_NULL_HANDLE || whole.number != material_->set_number) return false;

  version->mark_drawn();
  const auto bind = [&] {
    if (material_->set != nullptr)
      material_->set->bind(whole.handle, whole.dynamic_offsets, writer_);
  };
  driver_.write_after(bind, material_->index, mesh, arguments);
  return true;
}

Result<void> DrawLane::draw_with_new_set(const Mesh& mesh) {
  if (auto bound = set_->bind(writer_, pages_.shared); !bound) return bound;
  writer_.draw(mesh, 0);
  ++lane().next;
  return {};
}

}  // namespace ferry::vk
