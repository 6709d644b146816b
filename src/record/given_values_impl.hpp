// The definitions of GivenValues, for the one file of each API that instantiates it.
#pragma once

#include <ferry/layout/dump.hpp>
#include <ferry/plan/planner.hpp>

#include <algorithm>
#include <cstring>

#include "message.hpp"
#include "record/given_values.hpp"

namespace ferry {

template <class Lasting>
void GivenValues<Lasting>::begin(FrameNumber frame) {
  frame_ = frame;
  for (BlockState& block : blocks_) {
    block.standing.clear();
    block.argument.clear();
  }
  standing_material_.reset();
  overridden_.clear();
}

template <class Lasting>
Result<bool> GivenValues<Lasting>::set(const Address* block, const Value& value) {
  if (value.type->kind == HostType::Kind::material && block == nullptr)
    return set(*static_cast<const Material*>(value.data));
  const Schema& schema = family_.schema;
  const auto index = block != nullptr ? schema.find_block(*block, *value.type)
                                      : schema.find_block(*value.type, Schema::Use::set);
  if (!index) return index.error();
  return set(*index, value.data);
}

template <class Lasting>
Result<bool> GivenValues<Lasting>::set(std::uint32_t block, const void* value) {
  const bool overrides = standing_material_ && standing_material_->values[block] &&
                         override_part({family_.schema.blocks()[block].resource});
  auto changed = assign(block, blocks_[block].standing, value);
  return changed && overrides ? true : changed;
}

template <class Lasting>
Result<bool> GivenValues<Lasting>::set(const Material& material) {
  const auto version = accept(material);
  if (!version) return version.error();
  if (*version == standing_material_.get() && overridden_.empty()) return false;
  overridden_.clear();
  standing_material_ = {MaterialVersion::of(material), *version};
  return true;
}

template <class Lasting>
auto GivenValues<Lasting>::accept(const Material& material) const
    -> Result<const MaterialVersion*> {
  const MaterialVersion* version = MaterialVersion::of(material).get();
  if (version == nullptr) return fail(ErrorCode::invalid_argument, "the material is empty");
  return Lasting::accept(*version, family_);
}

template <class Lasting>
bool GivenValues<Lasting>::override_object(const ResourceElement& part) {
  return standing_material_ && standing_material_->find(part.resource, part.element) != nullptr &&
         override_part(part);
}

template <class Lasting>
bool GivenValues<Lasting>::override_part(const ResourceElement& part) {
  if (std::ranges::count(overridden_, part) != 0) return false;
  overridden_.push_back(part);
  return true;
}

template <class Lasting>
const BlockValue& GivenValues<Lasting>::value_with(
    std::uint32_t block, const MaterialVersion* material,
    std::span<const ResourceElement> overridden) const {
  const bool in_material =
      material != nullptr && material->values[block] &&
      std::ranges::count(overridden, ResourceElement{family_.schema.blocks()[block].resource}) == 0;
  return in_material ? material->values[block]->packed : blocks_[block].standing;
}

template <class Lasting>
Result<std::string> GivenValues<Lasting>::dump(const Address& block) const {
  const Schema& schema = family_.schema;
  const auto index = schema.find_block(block);
  if (!index) return index.error();
  const Resource& resource = schema.resource_of(schema.blocks()[*index]);
  const BlockValue& value = value_with(*index, standing_material_.get(), overridden_);
  if (!value.given())
    return fail(ErrorCode::missing_value, "set() has given ", to_string(resource), " no value");
  // A value with a runtime array is only in its page.
  const bool in_page = schema.blocks()[*index].copy.has_runtime_array();
  return ferry::dump(*resource.block,
                     in_page ? std::span<const std::byte>(value.place().bytes(), value.place().size)
                             : value.bytes());
}

template <class Lasting>
Result<bool> GivenValues<Lasting>::assign(std::uint32_t block, BlockValue& held,
                                          const void* value) {
  const Schema::Block& declared = family_.schema.blocks()[block];
  if (!declared.copy.has_runtime_array()) return held.assign(declared.copy, value);

  // It may be large, so it goes straight to its page. The range is exact, for the array's length().
  const auto& delivery = family_.deliveries[block];
  const std::size_t size = std::max<std::size_t>(declared.copy.packed_size(value), 1);
  const std::uint32_t limit = std::min(delivery.max_range, max_page_bytes);
  if (size > limit) {
    return fail(ErrorCode::limit_exceeded, to_string(family_.schema.resource_of(declared)),
                " was given ", size, " bytes, and the most that it can hold is ", limit);
  }
  const auto place = pages_.shared.allocate(static_cast<std::uint32_t>(size), delivery.alignment);
  if (!place) return within(place.error(), "block '", declared.name, "'");
  declared.copy.pack(place->bytes(), value);
  held.placed_at(*place);
  return true;
}

template <class Lasting>
Result<void> GivenValues<Lasting>::choose(const Member& program, std::span<const Value> arguments) {
  for (BlockState& block : blocks_) block.is_argument = false;
  arguments_.clear();
  tables_.clear();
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
                to_string(family_.schema.resource_of(declared)), ", which has no value; give your ",
                to_string(*declared.type), " to set() or to the draw");
  }
  return {};
}

template <class Lasting>
Result<void> GivenValues<Lasting>::take(const Member& program, const HostType& type,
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

template <class Lasting>
Result<void> GivenValues<Lasting>::take_row(std::uint32_t block, const TableRow& row) {
  const auto place = Lasting::place_of(row, family_, block, frame_);
  if (!place) return place.error();
  const Table& table = *row.table;
  BlockState& state = blocks_[block];
  const std::uint32_t index = row.handle.index;
  if (*place) {
    state.row.placed_at(**place);
    state.chosen = &state.row;
    arguments_.back() = {block, &table, index};
    return {};
  }
  if (table.written_on_gpu.load(std::memory_order_relaxed)) {
    const BlockRoute& route = family_.routes[block];
    return fail(ErrorCode::unsupported, "the GPU may have written table '", table.rows.name(),
                "', but here block '", route.name, "' (on the ", to_string(route.route),
                " route) takes its rows from the CPU; force the dynamic route, or declare the "
                "storage block readonly, or give buffer() HostUse::only_reads");
  }
  const auto assigned = assign(block, state.argument, table.rows.value(index));
  return assigned ? Result<void>() : assigned.error();
}

template <class Lasting>
Result<Placement> GivenValues<Lasting>::place(std::uint32_t block, const Member& program) {
  const BlockValue& value = chosen(block);
  if (value.place().page != nullptr) return value.place();
  const auto& delivery = family_.deliveries[block];
  // A lane carries on from the record just written, so nothing may be placed behind it.
  PageChain& pages = is_streamed(block) && !program.reads_record ? pages_.per_draw : pages_.shared;
  auto fresh = pages.allocate(delivery.size, delivery.alignment);
  if (!fresh) return within(fresh.error(), "block '", family_.routes[block].name, "'");
  std::memcpy(fresh->bytes(), value.bytes().data(), delivery.size);
  BlockState& state = blocks_[block];
  (state.is_argument ? state.argument : state.standing).placed_at(*fresh);
  return fresh;
}

template <class Lasting>
Result<Placement> GivenValues<Lasting>::place_record(const Member& program) {
  const std::uint32_t stride = family_.record->stride;
  Placement place;
  for (const std::uint32_t block : program.blocks) {
    const auto& delivery = family_.deliveries[block];
    if (!delivery.in_record()) continue;
    const BlockValue& value = chosen(block);
    if (value.place().page != nullptr) return value.place();
    if (place.page == nullptr) {
      const auto fresh = pages_.per_draw.allocate(stride, stride);
      if (!fresh) return within(fresh.error(), "a per-draw record");
      place = *fresh;
    }
    std::memcpy(place.bytes() + delivery.record_offset, value.bytes().data(), value.bytes().size());
  }
  return place;
}

}  // namespace ferry
