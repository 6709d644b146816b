#include "plan/program_layout.hpp"

#include <cassert>
#include <numeric>

#include "align.hpp"
#include "message.hpp"

namespace ferry {
namespace {

using Home = BlockLayout::Home;
using Source = GroupBinding::Source;

/// A larger block is not worth a stream: copying it costs far more than finding its place.
constexpr std::uint32_t largest_streamed_block = 64U << 10;

Dirty group_bit(std::uint32_t number) {
  assert(number < max_groups);
  return dirty::group(number);
}

std::optional<std::uint32_t> offset_in(const RecordLayout& record, Slot slot) {
  const auto field = std::ranges::find(record.fields, slot, &RecordLayout::Field::block);
  return field != record.fields.end() ? std::optional(field->offset) : std::nullopt;
}

PipelineKind kind_of(const ProgramUse& use) {
  using enum PipelineKind;
  if (use.traces) return ray_tracing;
  if (use.computes) return use.has_shader_objects ? compute_shader_objects : compute;
  if (use.first_stage != FirstStage::vertex)
    return use.has_shader_objects ? mesh_shader_objects : mesh;
  return use.has_shader_objects ? graphics_shader_objects : graphics;
}

}  // namespace

Result<void> ProgramPlan::check_view(const Schema& schema, std::uint32_t resource) const {
  if (std::ranges::count(use.other_views, resource) == 0) return {};
  return fail(ErrorCode::type_mismatch, "the program in use lays out ",
              to_string(schema.resources()[resource]),
              " otherwise than its layout, so it can't take a table or a list there");
}

bool ProgramLayout::is_in_array(Slot slot) const {
  return material_layout && material_layout->array &&
         std::ranges::count(material_layout->array->textures, slot) != 0;
}

RecordLayout ProgramLayout::lengthen(bool by_arrays, bool by_instances) const {
  std::vector<Slot> arrays;
  for (std::uint32_t id = 0; by_arrays && id < routes.size(); ++id) {
    if (is_pooled(id)) arrays.push_back(routes[id].slot);
  }
  RecordLayout longer = *record;
  add_fields(schema.all(), arrays, longer);
  if (by_instances) add_instance_start(schema.all(), longer);
  return longer;
}

RecordLayout ProgramLayout::record_for(const ProgramUse& use) const {
  bool reads_arrays = false;
  for (std::uint32_t id = 0; id < routes.size(); ++id)
    reads_arrays |= is_pooled(id) && use.reads[schema.blocks()[id].resource];
  return lengthen(reads_arrays, use.reads_instances);
}

void ProgramLayout::place_resources(const Limits& limits, const std::vector<bool>& is_kept) {
  for (std::uint32_t id = 0; id < routes.size(); ++id) {
    BlockLayout& block = blocks.emplace_back(place_block(id, routes[id].route, limits));
    BlockLayout& bound = bound_blocks.emplace_back(
        fallbacks[id] ? place_block(id, fallbacks[id]->route, limits) : block);
    block.all_targets = bound.all_targets = block.target | bound.target;
    if (block.home == Home::material_row) row_parts.push_back({false, id, block.offset});
  }
  for (std::uint32_t id = 0; id < schema.resources().size(); ++id) {
    const Resource& resource = schema.resources()[id];
    ObjectLayout& object = objects.emplace_back();
    object.is_bindable = !schema.block_of(id) && !is_kept[id];
    // A push block that was not declared has no set, and the back end is about to refuse it.
    if (!object.is_bindable || resource.used_in == 0 || resource.slot == push_slot) continue;
    object.first = object_count;
    object.count = resource.count;
    object_count += resource.count;
    object.target = is_in_array(resource.slot) ? dirty::material_row : group_bit(resource.slot.set);
    object.all_targets = object.target | (binds_array_textures ? group_bit(resource.slot.set) : 0);
    if (object.target != dirty::material_row) continue;
    const std::vector<Slot>& textures = material_layout->array->textures;
    const auto place = std::ranges::find(textures, resource.slot) - textures.begin();
    row_parts.push_back({true, id, static_cast<std::uint32_t>(place)});
  }
  place_standing_values();
}

void ProgramLayout::place_standing_values() {
  first_row_texture = align_up(row_size(), descriptor_size) / descriptor_size;
  row_contents_size = (first_row_texture + row_textures()) * descriptor_size;
  for (const RowPart& part : row_parts) {
    if (part.is_texture) objects[part.id].in_row = first_row_texture + part.place;
  }
  const std::uint32_t longest = record ? longest_record().stride : 0;
  has_long_records = record && longest != record->stride;
  standing_size = row_contents_size + longest;
  for (std::uint32_t id = 0; id < blocks.size(); ++id) {
    BlockLayout& block = blocks[id];
    const CopyPlan& copy = schema.blocks()[id].copy;
    if (block.home == Home::material_row || block.home == Home::record) {
      block.standing_offset = block.offset + (block.home == Home::record ? row_contents_size : 0);
    } else if (!copy.has_runtime_array()) {
      block.standing_offset = std::exchange(standing_size, standing_size + copy.padded_size());
    }
    bound_blocks[id].standing_offset = block.standing_offset;
  }
}

BlockLayout ProgramLayout::place_pooled(std::uint32_t id, const Limits& limits) const {
  const RecordLayout longest = longest_record();
  const RecordLayout::Field& field =
      *std::ranges::find(longest.fields, routes[id].slot, &RecordLayout::Field::block);
  BlockLayout block = place_block(id, Route::uniform, limits);
  block.home = Home::record;
  block.is_pooled = true;
  block.offset = field.offset;
  block.span_offset = *field.span - field.offset;
  block.size = align_up(block.span_offset + std::uint32_t{sizeof(ArraySpan)}, 16);
  // A value starts at an element of the page's array, and where a fallback can bind it.
  block.alignment = std::lcm(schema.blocks()[id].block.members.back().type.stride,
                             fallbacks[id] ? block.alignment : 1);
  return block;
}

BlockLayout ProgramLayout::place_block(std::uint32_t id, Route route, const Limits& limits) const {
  if (route == Route::batch && is_pooled(id)) return place_pooled(id, limits);
  const Schema::Block& declared = schema.blocks()[id];
  const Resource& resource = schema.resource_of(declared);
  BlockLayout block;
  block.size = declared.copy.padded_size();
  if (route == Route::batch) {
    const auto in_record = offset_in(*record, resource.slot);
    block.home = in_record ? Home::record : Home::material_row;
    block.target = in_record ? dirty::standing_record : dirty::material_row;
    block.offset = in_record ? *in_record : *offset_in(material_layout->rows, resource.slot);
  } else if (route == Route::push || route == Route::inline_block) {
    block.home = route == Route::push ? Home::push_constants : Home::inline_block;
    block.target = route == Route::push ? dirty::push_constants : group_bit(resource.slot.set);
    block.size = align_up(declared.copy.fixed_size(), 4);
  } else {
    const bool is_storage = resource.kind == ResourceKind::storage_block;
    const BufferLimits& buffers = is_storage ? limits.storage : limits.uniform;
    block.target = group_bit(resource.slot.set);
    block.size = std::min(block.size, buffers.max_range);
    block.alignment = std::max(buffers.alignment, 16U);
    block.max_range = buffers.max_range;
    block.is_writable = resource.writable_in != 0;
  }
  return block;
}

void ProgramLayout::classify(GroupBinding& binding) const {
  if (record && binding.slot == record->slot) {
    binding.source = Source::records;
  } else if (material_layout && binding.slot == material_layout->links) {
    binding.source = Source::links;
  } else if (material_layout && binding.slot == material_layout->rows.slot) {
    binding.source = Source::material_rows;
  } else {
    const std::uint32_t resource = schema.resource_id(binding.slot);
    const auto block = schema.block_of(resource);
    binding.id = block.value_or(resource);
    binding.count = binding.is_inline ? blocks[*block].size : schema.resources()[resource].count;
    if (block || objects[resource].first != no_id)
      binding.source = block ? Source::block : Source::objects;
  }
}

const GroupLayout& ProgramLayout::add_group(std::uint32_t number,
                                            std::vector<GroupBinding> bindings, bool is_pushed) {
  GroupLayout group{static_cast<std::uint32_t>(groups.size()), number, is_pushed};
  for (GroupBinding& binding : bindings) {
    classify(binding);
    std::uint32_t& total = binding.is_inline ? group.inline_bytes : group.descriptor_count;
    binding.first = total;
    total += binding.is_inline ? align_up(binding.count, 16) : binding.count;
    if (binding.dynamic_offset != no_id) binding.dynamic_offset = group.dynamic_count++;
  }
  group.bindings = std::move(bindings);
  return groups.emplace_back(std::move(group));
}

const ProgramPlan& ProgramLayout::plan_for(const ProgramUse& use, bool finds_groups) const {
  const std::lock_guard lock(plans_mutex_);
  auto known = plans_.find(use);
  if (known == plans_.end()) known = plans_.emplace(use, make_plan(use, finds_groups)).first;
  return known->second;
}

const ProgramPlan& ProgramLayout::empty_plan() const {
  if (const ProgramPlan* known = empty_plan_.load(std::memory_order_acquire)) return *known;
  const std::vector<bool> nothing(objects.size());
  const ProgramPlan& plan =
      plan_for({.reads = nothing, .writes = nothing, .has_shaders = false}, false);
  empty_plan_.store(&plan, std::memory_order_release);
  return plan;
}

ProgramPlan ProgramLayout::make_plan(const ProgramUse& use, bool finds_groups) const {
  ProgramPlan plan{use, blocks, kind_of(use)};
  plan.refuses = dirty::refuses(use.computes ? detail::Call::draw : detail::Call::dispatch) |
                 (use.traces ? dirty::refuses(detail::Call::draw) : 0) |
                 (use.drawn_by == DrawnBy::host ? 0 : dirty::refuses(detail::Call::prepare)) |
                 (use.has_shaders ? 0 : dirty::refuses_all);
  for (std::uint32_t id = 0; id < blocks.size(); ++id) {
    if (!falls_back(id, use.merging) || !use.reads[schema.blocks()[id].resource]) continue;
    assert(fallbacks[id]);
    plan.blocks[id] = bound_blocks[id];
    plan.has_fallbacks = true;
  }

  for (std::size_t part = 0; part < row_parts.size(); ++part) {
    const auto [is_texture, id, place] = row_parts[part];
    if (!use.reads[is_texture ? id : schema.blocks()[id].resource]) continue;
    plan.binds_row_parts = use.merging != Merging::all;
    if (plan.binds_row_parts) break;
    plan.row_parts.push_back(row_parts[part]);
    plan.row_reads |= part_bit(part);
    if (is_texture) plan.texture_places.push_back(place);
  }
  plan_record(plan);
  plan.is_linked = plan.is_instanced && material_layout;
  plan_groups(plan, finds_groups);
  plan.targets |= dirty::standing_record | (material_layout ? dirty::material_row : 0);
  for (std::uint32_t resource = 0; resource < objects.size(); ++resource) {
    const auto block = schema.block_of(resource);
    const bool is_streamed = block && !plan.blocks[*block].is_pooled &&
                             std::ranges::count(plan.record.blocks, *block) != 0;
    const ObjectLayout& object = objects[resource];
    const Dirty target = block                  ? plan.blocks[*block].target
                         : plan.binds_row_parts ? object.all_targets & dirty::groups
                                                : object.target;
    plan.resource_targets.push_back(use.reads[resource] && !is_streamed ? target : 0);
    plan.targets |= plan.resource_targets.back();
    if (block && blocks[*block].is_writable) plan.writable_targets |= plan.resource_targets.back();
    if (plan.resource_targets.back() == dirty::push_constants) plan.push_block = *block;
  }
  return plan;
}

void ProgramLayout::plan_record(ProgramPlan& plan) const {
  RecordFormat& format = plan.record;
  const auto is_read = [&](std::uint32_t id) {
    return plan.use.reads[schema.blocks()[id].resource];
  };
  for (std::uint32_t id = 0; id < blocks.size(); ++id) {
    if (is_read(id) && plan.blocks[id].home == Home::record) format.blocks.push_back(id);
  }
  plan.is_instanced = !format.blocks.empty() || !plan.row_parts.empty();
  if (!format.blocks.empty() || (plan.is_instanced && plan.use.reads_instances)) {
    const RecordLayout own = record_for(plan.use);
    format.binding = RecordFormat::Binding::instance_index;
    format.size = format.stride = own.stride;
    format.is_long = own.stride != record->stride;
    format.instances = own.instances;
  }
  // Binding a block for every draw would keep an instanced program's draws from merging.
  for (std::uint32_t id = 0; id < blocks.size() && !plan.is_instanced; ++id) {
    const Schema::Block& declared = schema.blocks()[id];
    if (!is_read(id) || declared.frequency != Frequency::per_draw || blocks[id].is_writable ||
        declared.copy.has_runtime_array() || declared.copy.fixed_size() > largest_streamed_block)
      continue;
    using enum RecordFormat::Binding;
    const Route route = (falls_back(id, plan.use.merging) ? *fallbacks[id] : routes[id]).route;
    format.blocks = {id};
    format.binding = route == Route::push           ? push_constants
                     : route == Route::inline_block ? inline_block
                     : route == Route::dynamic      ? dynamic_offset
                                                    : descriptor;
    format.size = declared.copy.padded_size();
    if (plan.blocks[id].home == Home::buffer)
      format.stride = align_up(format.size, plan.blocks[id].alignment);
    break;
  }
  plan_fields(plan);
}

void ProgramLayout::plan_fields(ProgramPlan& plan) const {
  constexpr std::uint64_t no_type = detail::BlockField::no_type;
  std::vector<std::uint32_t> ids = plan.record.blocks;
  for (const RowPart& part : plan.row_parts) {
    if (!part.is_texture) ids.push_back(part.id);
  }
  for (const std::uint32_t id : ids) {
    const Schema::Block& declared = schema.blocks()[id];
    const HostType& type = *declared.type;
    // The inlined calls would copy a struct that ends in a sequence, or Bytes, as a plain value.
    const bool is_pooled = plan.blocks[id].is_pooled;
    if (is_pooled && type.kind != HostType::Kind::sequence) continue;
    detail::BlockField& field = plan.fields[type.id % plan.fields.size()];
    const bool is_in_row = plan.blocks[id].home == Home::material_row;
    const bool is_argument = !is_in_row && schema.block_id(type, Schema::Use::draw_argument) == id;
    if (field.type != no_type && (field.argument_type != no_type || !is_argument)) continue;
    const std::uint64_t argument = is_argument ? id_of(type) + plan.record.blocks.size() : no_type;
    field = {.argument_type = argument,
             .verbatim_type = declared.copy.is_verbatim() ? argument : no_type,
             .repack = declared.copy.is_verbatim() ? nullptr : &declared.copy,
             .offset = plan.blocks[id].offset,
             .standing_offset = blocks[id].standing_offset,
             .block = id,
             .is_in_row = is_in_row,
             .set_type = schema.block_id(type, Schema::Use::set) == id ? id_of(type) : no_type,
             .type = id_of(type),
             // No id has the inverted key, so Bytes never take a pooled field.
             .key = is_pooled ? ~declared.key : declared.key};
    if (!declared.name.empty() && declared.name.size() <= detail::NameKey::longest_whole &&
        schema.resource_id(declared.name) == declared.resource)
      field.name = detail::NameKey(declared.name);
    if (is_argument && plan.record.blocks.size() == 1) plan.sole_field = field;
  }
}

void ProgramLayout::plan_groups(ProgramPlan& plan, bool finds_groups) const {
  RecordFormat& format = plan.record;
  const auto is_read = [&](const GroupBinding& binding) -> bool {
    switch (binding.source) {
      case Source::block:
        return plan.use.reads[schema.blocks()[binding.id].resource] &&
               (routes[binding.id].route != Route::batch || is_pooled(binding.id) ||
                falls_back(binding.id, plan.use.merging));
      case Source::objects:
        return plan.use.reads[binding.id] &&
               (objects[binding.id].in_row == no_id || plan.binds_row_parts);
      case Source::records:
        return format.binding == RecordFormat::Binding::instance_index;
      case Source::links:
        return plan.is_linked;
      case Source::material_rows:
        return !plan.row_parts.empty();
      default:
        return false;
    }
  };
  for (const GroupLayout& group : groups) {
    const bool is_listed = std::ranges::count(plan.use.groups, group.index) != 0;
    if (!is_listed && !finds_groups) continue;
    GroupUse use{&group};
    for (std::size_t part = 0; part < group.bindings.size(); ++part) {
      const GroupBinding& binding = group.bindings[part];
      if (!is_read(binding)) {
        if (binding.source != Source::objects) continue;
        use.unread_objects.push_back(binding.first);
        use.unread |= part_bit(part);
        continue;
      }
      use.reads_a_block |= binding.source == Source::block;
      use.bindings.push_back(binding);
      use.reads |= part_bit(part);
      if (binding.source == Source::objects && binding.count > 1 &&
          plan.use.has_element(binding.id, 1))
        use.reads |= array_gaps;
      if (binding.source == Source::records ||
          (binding.source == Source::block && !plan.is_instanced &&
           std::ranges::count(format.blocks, binding.id) != 0)) {
        use.bindings.back().source = Source::records;
        format.group = &group;
        format.place = binding;
      }
    }
    if (use.bindings.empty() && !is_listed) continue;
    plan.groups.resize(std::max<std::size_t>(plan.groups.size(), group.number + 1));
    plan.groups[group.number] = std::move(use);
    plan.targets |= group_bit(group.number);
    ++plan.group_count;
  }
  if (format.binding == RecordFormat::Binding::descriptor && format.group->is_pushed)
    format.binding = RecordFormat::Binding::pushed_descriptor;
}

Result<std::uint32_t> ProgramLayout::find_bindable(const Address& where) const {
  auto resource = schema.find_undeclared(where);
  if (!resource || objects[*resource].is_bindable) return resource;
  return fail(ErrorCode::invalid_argument, to_string(schema.resources()[*resource]),
              " is in a set that FamilyOptions keeps for the host");
}

std::optional<Frequency> ProgramLayout::frequency_of(std::uint32_t resource) const {
  if (const auto block = schema.block_of(resource)) return schema.blocks()[*block].frequency;
  const Slot slot = schema.resources()[resource].slot;
  if (const auto declared = frequencies.find(slot); declared != frequencies.end())
    return declared->second;
  std::optional<Frequency> rarest;
  for (const Schema::Block& block : schema.blocks()) {
    if (schema.resource_of(block).slot.set == slot.set)
      rarest = std::min(rarest.value_or(block.frequency), block.frequency);
  }
  return rarest;
}

Slot ProgramLayout::free_slot_after(Slot slot) const {
  do {
    ++slot.binding;
  } while (schema.all().find(slot) != nullptr);
  return slot;
}

std::uint32_t ProgramLayout::row_size() const {
  std::uint32_t end = 0;
  for (const RowPart& part : row_parts) {
    if (!part.is_texture) end = std::max(end, part.place + blocks[part.id].size);
  }
  return end;
}

std::uint32_t ProgramLayout::row_textures() const {
  return material_layout && material_layout->array
             ? static_cast<std::uint32_t>(material_layout->array->textures.size())
             : 0;
}

}  // namespace ferry
