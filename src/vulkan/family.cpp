#include "vulkan/family.hpp"

#include "align.hpp"
#include "message.hpp"
#include "vulkan/family_plan.hpp"
#include "vulkan/family_source.hpp"
#include "vulkan/lineage.hpp"
#include "vulkan/material_table.hpp"

namespace ferry::vk {
namespace {

Family::SetUse& use_of(Family::Member& member, std::uint32_t set) {
  const auto found = std::ranges::find(member.sets, set, &Family::SetUse::number);
  if (found != member.sets.end()) return *found;
  member.sets.push_back({set});
  return member.sets.back();
}

void note_reads(const Family& family, const ProgramSource& program, Family::Member& member) {
  for (std::uint32_t i = 0; i < family.schema.resources().size(); ++i) {
    const Slot slot = family.schema.resources()[i].slot;
    if (!program.reads(slot) || family.host.owns(slot)) continue;
    const auto block = family.schema.block_of(i);
    if (family.is_in_array(i)) {
      member.array_textures.push_back(i);
      member.reads_table = true;
      continue;
    }
    if (!block) {
      use_of(member, slot.set).host_resources.push_back(i);
      continue;
    }
    member.blocks.push_back(*block);
    const Family::Delivery& delivery = family.deliveries[*block];
    if (delivery.has_binding()) use_of(member, slot.set).blocks.push_back(*block);
    member.reads_record |= delivery.in_record();
    member.reads_table |= delivery.in_table;
  }
  if (member.is_instanced()) use_of(member, family.record->slot.set);
}

/// Has the program bind every set that holds an inline block, whether it reads the set or not.
void note_inline_sets(const Family& family, Family::Member& member) {
  for (const Family::Delivery& delivery : family.deliveries) {
    if (delivery.route == Route::inline_block) use_of(member, delivery.location.set);
  }
}

Result<Family::Member> make_member(const Family& family, const ProgramSource& program,
                                   Rewrite moves) {
  const auto is_absent = [&](Slot slot) { return program.declared.find(slot) == nullptr; };
  const auto drop_absent = [&](RecordLayout& record) {
    std::erase_if(record.fields, [&](const auto& field) { return is_absent(field.block); });
  };
  if (moves.record) drop_absent(*moves.record);
  if (moves.materials) {
    drop_absent(moves.materials->rows);
    auto& array = moves.materials->array;
    if (array && std::ranges::all_of(array->textures, is_absent)) array.reset();
  }
  if (moves.instanced().empty()) {
    moves.record.reset();
    moves.materials.reset();
  }
  auto modules = rewrite(program.stages, moves);
  if (!modules) return modules.error();

  const bool computes = program.declared.stages == mask_of(Stage::compute);
  Family::Member member{program.drawn_by, computes ? VK_PIPELINE_BIND_POINT_COMPUTE
                                                   : VK_PIPELINE_BIND_POINT_GRAPHICS};
  for (std::size_t i = 0; i < program.stages.size(); ++i) {
    const Shader& shader = program.stages[i];
    member.stages.push_back({shader.stage(),
                             shader.entry_point(),
                             std::move((*modules)[i]),
                             {shader.specializations().begin(), shader.specializations().end()}});
  }
  note_reads(family, program, member);
  if (family.layout->device().faults.needs_every_inline_block) note_inline_sets(family, member);
  return member;
}

/// A pipeline that is specialized otherwise would read past what ferry gives it.
Result<void> check_lengths_are_known(const Interface& all, const HostPart& host) {
  for (const Resource& resource : all.resources) {
    if (resource.used_in == 0 || resource.assumed_constants.empty() || host.owns(resource.slot))
      continue;
    return fail(ErrorCode::missing_value, to_string(resource),
                " has a length that depends on specialization constant ",
                resource.assumed_constants.front(),
                "; give the pipeline's value with ShaderCode::specialized(), in each stage that "
                "declares it");
  }
  return {};
}

}  // namespace

Family::Family() = default;
Family::~Family() = default;

Result<std::shared_ptr<const Family>> Family::create(std::shared_ptr<const Device> device,
                                                     const RouteRules& rules,
                                                     std::span<const ProgramCode> programs,
                                                     Language if_stripped,
                                                     const std::shared_ptr<Lineage>& lineage) {
  const FamilyOptions& options = lineage->options;
  auto source = FamilySource::read(programs, if_stripped);
  if (!source) return source.error();
  auto family = std::make_shared<Family>();
  if (auto kept = family->keep_for_host(options, *device); !kept) return kept.error();
  if (auto known = check_lengths_are_known(source->all, family->host); !known) return known.error();
  auto schema = Schema::make(std::move(source->all), lineage->blocks);
  if (!schema) return schema.error();
  family->schema = *std::move(schema);

  auto plan = plan_family(device, rules, family->schema, source->programs, family->host);
  if (!plan) return plan.error();
  family->routes = std::move(plan->routes);
  family->record = plan->moves.record;
  family->table_layout = plan->moves.materials;

  auto layout =
      PipelineLayout::create(std::move(device), {family->schema, family->routes, plan->moves,
                                                 plan->array_length, family->host, options.name});
  if (!layout) return layout.error();
  family->layout = *std::move(layout);
  family->locate_resources();
  if (family->table_layout) family->add_table(plan->array_length);

  for (std::size_t i = 0; i < programs.size(); ++i) {
    auto member = make_member(*family, source->programs[i], plan->moves);
    if (!member) return FamilySource::about(member.error(), i, programs.size());
    family->members.push_back(*std::move(member));
  }
  if (auto filled = lineage->check_tables(*family); !filled) return filled.error();
  family->lineage = lineage;
  return lineage->publish(family);
}

Result<void> Family::keep_for_host(const FamilyOptions& options, const Device& device) {
  for (const HostSet& kept : options.host_sets) {
    if (&kept.layout.layout_->device() != &device) {
      return fail(ErrorCode::invalid_argument, "the layout of the host's set ", kept.set,
                  " is another context's");
    }
    if (!host.sets.emplace(kept.set, kept.layout.layout_).second) {
      return fail(ErrorCode::invalid_argument, "the host's set ", kept.set, " is named twice");
    }
  }
  for (const VkPushConstantRange& range : options.host_push_ranges) {
    if (std::uint64_t{range.offset} + range.size > device.limits.max_push_bytes) {
      return fail(ErrorCode::limit_exceeded, "the host's push range of ", range.size,
                  " bytes at offset ", range.offset, " exceeds the device's ",
                  device.limits.max_push_bytes);
    }
  }
  host.push_ranges = options.host_push_ranges;
  return {};
}

void Family::locate_resources() {
  const Limits& limits = layout->device().limits;
  for (std::size_t i = 0; i < routes.size(); ++i) {
    const Schema::Block& block = schema.blocks()[i];
    const Resource& resource = schema.resource_of(block);
    Delivery delivery{routes[i].route};
    if (delivery.has_binding()) delivery.location = *layout->locate(resource.slot);
    if (delivery.has_buffer()) {
      const BufferLimits& buffers =
          resource.kind == ResourceKind::storage_block ? limits.storage : limits.uniform;
      delivery.size = std::min(block.copy.padded_size(), buffers.max_range);
      delivery.alignment = std::max(buffers.alignment, 16U);
      delivery.max_range = buffers.max_range;
    } else if (delivery.route == Route::inline_block) {
      delivery.size = align_up(block.copy.fixed_size(), 4);
    } else if (delivery.route == Route::batch) {
      delivery.in_table =
          std::ranges::count(record->fields, resource.slot, &RecordLayout::Field::block) == 0;
      const auto& fields = delivery.in_table ? table_layout->rows.fields : record->fields;
      delivery.record_offset =
          std::ranges::find(fields, resource.slot, &RecordLayout::Field::block)->offset;
    }
    deliveries.push_back(delivery);
  }
  for (std::uint32_t i = 0; i < schema.resources().size(); ++i) {
    const Resource& resource = schema.resources()[i];
    const bool bound = !schema.block_of(i) && resource.used_in != 0 && !host.owns(resource.slot);
    host_locations.push_back(bound ? layout->locate(resource.slot) : std::nullopt);
    if (bound && is_in_array(i)) {
      const std::vector<Slot>& textures = table_layout->array->textures;
      const auto place = std::ranges::find(textures, resource.slot) - textures.begin();
      host_locations.back() = {resource.slot.set, static_cast<std::uint32_t>(place)};
    }
  }
  if (record) record_location = layout->locate(record->slot).value_or(Location{});
}

void Family::add_table(std::uint32_t array_length) {
  const auto& [links, rows, array] = *table_layout;
  links_location = *layout->locate(links);
  rows_location = layout->locate(rows.slot);
  const std::uint32_t range = std::min(layout->device().limits.storage.max_range, max_page_bytes);
  MaterialFormat format{.stride = rows.stride, .most_rows = range / rows.stride};
  if (array) {
    format.textures = static_cast<std::uint32_t>(array->textures.size());
    format.array = layout->sets()[array->slot.set];
    format.most_rows = std::min(format.most_rows, array_length / format.textures);
  }
  table = std::make_unique<MaterialTable>(std::move(format));
}

Result<std::uint32_t> Family::find_bindable(const Address& where) const {
  auto index = schema.find_undeclared(where);
  if (!index) return index;
  const Resource& resource = schema.resources()[*index];
  if (host.owns(resource.slot)) {
    return fail(ErrorCode::invalid_argument, to_string(resource),
                " is in a set that FamilyOptions keeps for the host");
  }
  return index;
}

}  // namespace ferry::vk
