#include "vulkan/given_values.hpp"

#include <algorithm>

#include "message.hpp"
#include "vulkan/table_state.hpp"

namespace ferry::vk {
namespace {

/// Whether a descriptor, or the instance index, can select a row of `table` as the block.
bool reads_in_place(const Family& family, std::uint32_t block, const TableState& table) {
  const Family::Delivery& delivery = family.deliveries[block];
  const TableState::Format& format = table.format();
  if (!same_layout(format.row, *family.schema.resource_of(family.schema.blocks()[block]).block))
    return false;
  if (delivery.has_buffer())
    return format.stride % delivery.alignment == 0 && format.stride >= delivery.size;
  return delivery.route == Route::batch && family.record->fields.size() == 1 &&
         format.stride == family.record->stride &&
         table.page()->size <= family.layout->device().limits.storage.max_range;
}

}  // namespace

void GivenValues::begin(FrameNumber frame) {
  frame_ = frame;
  for (BlockState& block : blocks_) {
    block.standing.clear();
    block.argument.clear();
  }
  standing_material_.reset();
  overridden_.clear();
}

Result<bool> GivenValues::set(std::uint32_t block, const void* value) {
  const bool overrides = standing_material_ && standing_material_->values[block] &&
                         override_part({family_.schema.blocks()[block].resource});
  auto changed = assign(block, blocks_[block].standing, value);
  return changed && overrides ? true : changed;
}

Result<bool> GivenValues::set(const Material& material) {
  const auto version = accept(material);
  if (!version) return version.error();
  if (*version == standing_material_.get() && overridden_.empty()) return false;
  overridden_.clear();
  standing_material_ = MaterialVersion::of(material);
  return true;
}

Result<const MaterialVersion*> GivenValues::accept(const Material& material) const {
  const MaterialVersion* version = MaterialVersion::of(material).get();
  if (version == nullptr) return fail(ErrorCode::invalid_argument, "the material is empty");
  if (version->family.get() != &family_) {
    return fail(ErrorCode::invalid_argument,
                "the material was made for another family than that of the program in use");
  }
  version->mark_drawn();
  return version;
}

bool GivenValues::override_object(const ResourceElement& part) {
  return standing_material_ && standing_material_->find(part.resource, part.element) != nullptr &&
         override_part(part);
}

bool GivenValues::override_part(const ResourceElement& part) {
  if (std::ranges::count(overridden_, part) != 0) return false;
  overridden_.push_back(part);
  return true;
}

const BlockValue& GivenValues::value_with(std::uint32_t block, const MaterialVersion* material,
                                          std::span<const ResourceElement> overridden) const {
  const bool in_material =
      material != nullptr && material->values[block] &&
      std::ranges::count(overridden, ResourceElement{family_.schema.blocks()[block].resource}) == 0;
  return in_material ? material->values[block]->packed : blocks_[block].standing;
}

const BlockValue& GivenValues::standing(std::uint32_t block) const {
  return value_with(block, standing_material_.get(), overridden_);
}

Result<bool> GivenValues::assign(std::uint32_t block, BlockValue& held, const void* value) {
  const Schema::Block& declared = family_.schema.blocks()[block];
  if (!declared.copy.has_runtime_array()) return held.assign(declared.copy, value);

  // It may be large, so it goes straight to its page. The range is exact, for the array's length().
  const Family::Delivery& delivery = family_.deliveries[block];
  const std::size_t size = std::max<std::size_t>(declared.copy.packed_size(value), 1);
  const std::uint32_t limit = std::min(delivery.max_range, max_page_bytes);
  if (size > limit) {
    return fail(ErrorCode::limit_exceeded, to_string(family_.schema.resource_of(declared)),
                " was given ", size, " bytes, and the most that it can hold is ", limit);
  }
  const auto place = pages_.allocate(static_cast<std::uint32_t>(size), delivery.alignment);
  if (!place) return within(place.error(), "block '", declared.name, "'");
  declared.copy.pack(place->bytes(), value);
  held.placed_at(*place);
  return true;
}

Result<void> GivenValues::choose(const Family::Member& program, std::span<const Value> arguments) {
  for (BlockState& block : blocks_) block.is_argument = false;
  arguments_.clear();
  material_ = nullptr;
  for (const auto& [type, data] : arguments) {
    if (type->kind == HostType::Kind::material) {
      if (material_ != nullptr)
        return fail(ErrorCode::ambiguous, "one draw was given two materials");
      const auto version = accept(*static_cast<const Material*>(data));
      if (!version) return version.error();
      material_ = *version;
      arguments_.push_back({});
      continue;
    }
    const auto* row =
        type->kind == HostType::Kind::row ? static_cast<const TableRow*>(data) : nullptr;
    if (auto taken = take(program, row != nullptr ? *row->table->format().host : *type, data, row);
        !taken)
      return taken;
  }
  material_stands_ = material_ == nullptr;
  if (material_stands_) material_ = standing_material_.get();

  for (const std::uint32_t block : program.blocks) {
    BlockState& state = blocks_[block];
    if (state.is_argument) continue;
    state.chosen = &value_with(block, material_, overridden());
    if (state.chosen->given()) continue;
    const Schema::Block& declared = family_.schema.blocks()[block];
    return fail(ErrorCode::missing_value, "a draw reads ",
                to_string(family_.schema.resource_of(declared)), ", which has no value; give a ",
                to_string(*declared.type), " to set() or to the draw");
  }
  return {};
}

Result<void> GivenValues::take(const Family::Member& program, const HostType& type,
                               const void* value, const TableRow* row) {
  const auto block = family_.schema.find_block(type, Schema::Use::draw_argument);
  if (!block) return block.error();
  BlockState& state = blocks_[*block];
  if (std::exchange(state.is_argument, true)) {
    return fail(ErrorCode::ambiguous, "one draw gave block '", family_.routes[*block].name,
                "' two values");
  }
  arguments_.push_back({*block});
  state.chosen = &state.argument;
  if (!program.reads(*block)) return {};
  if (row != nullptr) return take_row(*block, *row);
  const auto assigned = assign(*block, state.argument, value);
  return assigned ? Result<void>() : assigned.error();
}

Result<void> GivenValues::take_row(std::uint32_t block, const TableRow& row) {
  const TableState& table = *row.table;
  if (auto usable = table.check_usable_by(family_.layout->device()); !usable) return usable;
  if (auto current = table.check_current(row.handle); !current) return current;
  BlockState& state = blocks_[block];
  const std::uint32_t index = row.handle.index;
  if (reads_in_place(family_, block, table)) {
    state.row.placed_at(
        {&table.use_in(frame_), index * table.format().stride, family_.deliveries[block].size});
    state.chosen = &state.row;
    arguments_.back() = {block, &table, index};
    return {};
  }
  if (table.written_by_shaders.load(std::memory_order_relaxed)) {
    const BlockRoute& route = family_.routes[block];
    return fail(ErrorCode::unsupported, "a shader may have written table '", table.rows.name(),
                "', but here block '", route.name, "' (on the ", to_string(route.route),
                " route) takes its rows from the CPU; force the dynamic route, or declare the "
                "storage block readonly");
  }
  const auto assigned = assign(block, state.argument, table.rows.value(index));
  return assigned ? Result<void>() : assigned.error();
}

void GivenValues::place(std::uint32_t block, const Placement& place) {
  BlockState& state = blocks_[block];
  (state.is_argument ? state.argument : state.standing).placed_at(place);
}

}  // namespace ferry::vk
