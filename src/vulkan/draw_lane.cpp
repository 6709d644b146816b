#include "vulkan/draw_lane.hpp"

#include <algorithm>
#include <cstring>

#include "align.hpp"

namespace ferry::vk {

void DrawLane::open(FamilyState& state, const Family::Member& program,
                    std::span<const Value> arguments, const void* signature, bool merging) {
  if (arguments.size() > max_arguments) return;
  const auto block = assign_arguments(state, program, arguments);
  if (!block) return;

  route_ = state.family().deliveries[*block].route;
  lane_.run = nullptr;
  if (route_ == Route::batch) {
    aim_at_records(state.family(), merging);
  } else if (route_ == Route::push) {
    aim_at_push(state, *block);
  } else if (route_ == Route::inline_block) {
    if (!aim_at_inline(state, *block)) return;
  } else if (!aim_at_buffer(state, *block)) {
    return;
  }
  note_material(state, program, arguments);
  first_ = lane_.next;
  sets_ = program.sets.size();
  lane_.open_for = signature;
  const auto repacks = [](const ferry::detail::Lane::Argument& each) {
    return each.repack != nullptr;
  };
  if (merging &&
      std::ranges::none_of(std::span(lane_.arguments).first(arguments.size()), repacks)) {
    lane_.merges_verbatim_for = signature;
  }
}

/// Says which arguments the lane writes and which must repeat. Returns a block that it writes, or
/// nothing if it can't serve.
std::optional<std::uint32_t> DrawLane::assign_arguments(const FamilyState& state,
                                                        const Family::Member& program,
                                                        std::span<const Value> arguments) {
  const Family& family = state.family();
  const auto in_record = [&](std::uint32_t block) {
    return family.deliveries[block].route == Route::batch;
  };
  auto unwritten_fields = std::ranges::count_if(program.blocks, in_record);
  std::optional<std::uint32_t> written;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (!state.values().can_repeat(i, *arguments[i].type)) return std::nullopt;
    const std::optional<std::uint32_t> block = state.values().arguments()[i].block;
    if (block && program.reads(*block) &&
        (program.reads_record ? in_record(*block) : !written && state.is_streamed(*block))) {
      const CopyPlan& copy = family.schema.blocks()[*block].copy;
      lane_.arguments[i] = {.repack = copy.is_verbatim() ? nullptr : &copy,
                            .offset = family.deliveries[*block].record_offset};
      written = block;
      --unwritten_fields;
    } else {
      const auto* bytes = static_cast<const std::byte*>(arguments[i].data);
      repeated_[i].assign(bytes, bytes + arguments[i].type->size);
      lane_.arguments[i] = {.repeated = repeated_[i].data()};
    }
  }
  return unwritten_fields > 0 ? std::nullopt : written;
}

void DrawLane::aim_at_records(const Family& family, bool merging) {
  filled_ = lane_.stride = family.record->stride;
  const Placement rest = pages_.per_draw.rest_of_page(lane_.stride);
  std::uint32_t room = rest.size / lane_.stride;
  if (merging) {
    lane_.run = writer_.last_run();
    room = std::min(room, writer_.room());
  }
  page_offset_ = 0;
  lane_.records = rest.page->bytes;
  lane_.next = rest.offset / lane_.stride;
  lane_.end = lane_.next + room;
}

bool DrawLane::aim_at_buffer(FamilyState& state, std::uint32_t block) {
  const Family::Delivery& delivery = state.family().deliveries[block];
  const std::uint32_t size = BlockValue::padded_size(state.family().schema.blocks()[block].copy);
  filled_ = delivery.size;
  location_ = delivery.location;
  set_ = &state.set_state(location_.set);
  lane_.stride = align_up(size, delivery.alignment);

  // The last value may be an old one in another page, which the descriptor then still names.
  const Placement rest = pages_.per_draw.rest_of_page(delivery.alignment);
  if (rest.page == nullptr || !set_->points_into(location_, *rest.page)) return false;
  page_offset_ = rest.offset;
  lane_.records = rest.bytes();
  lane_.next = 0;
  lane_.end = rest.size / lane_.stride;
  return true;
}

void DrawLane::aim_at_push(FamilyState& state, std::uint32_t block) {
  const PipelineLayout& layout = *state.family().layout;
  push_constants_ = layout.device().vkCmdPushConstants;
  pipeline_layout_ = layout.handle();
  push_range_ = layout.push_range();
  state.forget_push();
  aim_at_scratch(state.family(), block);
}

bool DrawLane::aim_at_inline(FamilyState& state, std::uint32_t block) {
  const Family::Delivery& delivery = state.family().deliveries[block];
  location_ = delivery.location;
  set_ = &state.set_state(location_.set);
  filled_ = delivery.size;
  aim_at_scratch(state.family(), block);
  return set_->is_complete();
}

void DrawLane::aim_at_scratch(const Family& family, std::uint32_t block) {
  scratch_.resize(BlockValue::padded_size(family.schema.blocks()[block].copy));
  lane_.records = scratch_.data();
  lane_.stride = 0;
  lane_.next = 0;
  lane_.end = UINT32_MAX;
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

bool DrawLane::write_with_new_material(const Mesh& mesh, std::span<const Value> arguments,
                                       const void* signature) {
  if (signature != lane_.open_for || !material_ || lane_.next == lane_.end) return false;
  const auto& material = *static_cast<const Material*>(arguments[material_->index].data);
  const MaterialVersion* version = MaterialVersion::of(material).get();
  if (version == nullptr || version->family.get() != material_->family) return false;
  const MaterialVersion::WholeSet& whole = version->whole_set;
  if (whole.handle == VK_NULL_HANDLE || whole.number != material_->set_number) return false;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::byte* repeated = lane_.arguments[i].repeated;
    if (i != material_->index && repeated != nullptr &&
        std::memcmp(repeated, arguments[i].data, arguments[i].type->size) != 0)
      return false;
  }

  version->mark_drawn();
  std::memcpy(repeated_[material_->index].data(), arguments[material_->index].data,
              sizeof(Material));
  if (material_->set != nullptr) {
    if (lane_.run != nullptr) writer_.take_back(lane_.run, lane_.next);
    material_->set->bind(whole.handle, whole.dynamic_offsets, writer_);
    if (lane_.run != nullptr) lane_.run = writer_.lend_run(mesh, lane_.next);
  }
  std::byte* const record = lane_.records + std::size_t{lane_.next} * lane_.stride;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const auto& [repeated, repack, offset] = lane_.arguments[i];
    if (repeated != nullptr) continue;
    if (repack != nullptr) {
      repack->pack(record + offset, arguments[i].data);
    } else {
      std::memcpy(record + offset, arguments[i].data, arguments[i].type->size);
    }
  }
  return true;
}

Result<void> DrawLane::draw_with_new_set(const Mesh& mesh) {
  if (auto bound = set_->bind(writer_, pages_.shared); !bound) return bound;
  writer_.draw(mesh, 0);
  ++lane_.next;
  return {};
}

void DrawLane::settle() {
  lane_.open_for = nullptr;
  lane_.merges_verbatim_for = nullptr;
  if (lane_.next == first_) return;
  const std::uint32_t draws = lane_.next - first_;
  writer_.count_draws(draws, sets_);
  if (lane_.stride != 0)
    pages_.per_draw.claim(page_offset_ + lane_.next * lane_.stride, draws * filled_);
  if (lane_.run != nullptr) writer_.take_back(lane_.run, lane_.next);
}

}  // namespace ferry::vk
