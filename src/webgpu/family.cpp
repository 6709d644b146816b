#include "webgpu/family.hpp"

#include <ferry/layout/packing_rules.hpp>

#include <numeric>

#include "align.hpp"
#include "message.hpp"
#include "webgpu/family_entries.hpp"
#include "webgpu/family_wgsl.hpp"

namespace ferry::webgpu {
namespace {

bool is_subgroup_operation(const std::string& call) { return call.starts_with("subgroup"); }

std::optional<std::string> batch_obstacle(const Schema& schema, const Schema::Block& block,
                                          std::span<const ProgramSource> programs) {
  if (schema.resource_of(block).kind == ResourceKind::storage_block) return "it is a storage block";
  if (block.frequency == Frequency::per_frame) return "its accessor takes no draw index";
  for (const ProgramSource& program : programs) {
    if (program.uses[block.resource] == 0) continue;
    if (program.drawn_by == DrawnBy::host)
      return "the host draws a program that reads it, and so owns the instances";
    if (program.stages == mask_of(Stage::compute)) return "a compute program reads it";
    if (std::ranges::any_of(program.reach.calls, is_subgroup_operation))
      return "a program that reads it has subgroup operations, which would span draws";
  }
  return std::nullopt;
}

/// WebGPU can bind no runtime array without an element, nor a struct without its padding.
std::uint32_t least_binding_size(const Schema& schema, const Schema::Block& block) {
  if (!block.copy.has_runtime_array()) return block.copy.padded_size();
  const ShaderMember& array = schema.resource_of(block).block->members.back();
  const std::uint32_t alignment = footprint(*block.type, Packing::wgsl_storage).alignment;
  return align_up(array.offset + array.type.stride, std::max(alignment, 4U));
}

bool same_entries(const GroupShape& first, const GroupShape& second) {
  const auto key = [](const GroupShape::Entry& entry) {
    return std::tuple(entry.layout.binding, entry.layout.visibility, entry.layout.buffer.type);
  };
  return first.number == second.number &&
         std::ranges::equal(first.entries, second.entries, {}, key, key);
}

}  // namespace

bool writes(const Family& family, const ProgramSource& program, std::size_t index) {
  const auto& resource = family.declared[index].resource;
  if (!resource || resource->layout.buffer.type != WGPUBufferBindingType_Storage ||
      (program.uses[index] & mask_of(Stage::vertex)) != 0)
    return false;
  // A type of the host's may hold atomics, which need write access even to be declared.
  return resource->element == nullptr || program.reach.writes.contains(resource->name);
}

Result<std::shared_ptr<const Family>> Family::create(std::shared_ptr<Heap> heap,
                                                     const RouteRules& rules, FamilySource source,
                                                     std::span<const BlockDeclaration> blocks,
                                                     const FamilyOptions& options) {
  auto family = std::make_shared<Family>();
  family->heap = std::move(heap);
  family->label = "ferry: " + options.name;
  family->declared = std::move(source.declared);
  auto schema = Schema::make(std::move(source.all), blocks);
  if (!schema) return schema.error();
  family->schema = *std::move(schema);
  if (auto planned = family->plan(rules, source.programs); !planned) return planned.error();
  for (const ProgramSource& program : source.programs) {
    if (auto added = family->add_member(program, options); !added) return added.error();
  }
  return std::shared_ptr<const Family>(std::move(family));
}

Result<void> Family::plan(const RouteRules& rules, std::span<const ProgramSource> programs) {
  std::vector<RouteRequest> requests;
  for (const Schema::Block& block : schema.blocks()) {
    requests.push_back(schema.request(block, rules));
    requests.back().batch_obstacle = batch_obstacle(schema, block, programs);
  }
  const Limits& limits = device().limits;
  const auto choices = plan_routes(limits, schema.all(), requests);
  if (!choices) return choices.error();
  routes = schema.routes(*choices, rules);

  std::vector<Slot> batched;
  for (std::size_t i = 0; i < routes.size(); ++i) {
    const Schema::Block& block = schema.blocks()[i];
    const bool stored = schema.resource_of(block).kind == ResourceKind::storage_block;
    const BufferLimits& buffers = stored ? limits.storage : limits.uniform;
    deliveries.push_back({routes[i].route, least_binding_size(schema, block),
                          std::max(buffers.alignment, 16U), buffers.max_range});
    if (routes[i].route == Route::batch) batched.push_back(routes[i].slot);
  }
  if (batched.empty()) return {};
  lay_out_records(batched);
  if (device().chunk_bytes != 0 && chunk_records == 0) {
    return fail(ErrorCode::route_unavailable, "a record of ", record->stride, " bytes exceeds the ",
                device().chunk_bytes, " of a uniform array; put a block on the dynamic route");
  }
  return {};
}

void Family::lay_out_records(std::span<const Slot> batched) {
  record = lay_out_record(schema.all(), batched);
  // With the blocks that change most often, so that a material's group stays its own.
  record->slot = std::ranges::max(batched);
  for (const auto& [slot, offset] : record->fields) {
    const auto block = std::ranges::find(routes, slot, &BlockRoute::slot) - routes.begin();
    deliveries[static_cast<std::size_t>(block)].record_offset = offset;
  }
  const std::uint32_t chunk_bytes = device().chunk_bytes;
  if (chunk_bytes == 0) return;
  // Each chunk must start at an aligned offset.
  const std::uint32_t alignment = device().limits.uniform.alignment;
  if (std::lcm<std::uint64_t>(record->stride, alignment) > chunk_bytes)
    record->stride = align_up(record->stride, alignment);
  const std::uint32_t step = alignment / std::gcd(record->stride, alignment);
  chunk_records = chunk_bytes / record->stride / step * step;
}

Result<void> Family::add_member(const ProgramSource& program, const FamilyOptions& options) {
  Member member{program.drawn_by, program.entry_points};
  for (std::uint32_t block = 0; block < deliveries.size(); ++block) {
    if (program.uses[schema.blocks()[block].resource] == 0) continue;
    member.blocks.push_back(block);
    if (deliveries[block].route == Route::batch) member.reads_record = true;
  }
  auto groups = entries_of(*this, program);
  if (!groups) return groups.error();
  auto wgsl = write_wgsl(*this, program);
  if (!wgsl) return wgsl.error();
  member.wgsl = *std::move(wgsl);

  // A layout has no gaps, so a group that it skips is an empty one.
  for (const HostGroup& kept : options.host_groups)
    groups->resize(std::max<std::size_t>(groups->size(), kept.group + 1));
  std::vector<WGPUBindGroupLayout> layouts;
  for (std::uint32_t number = 0; number < groups->size(); ++number) {
    const auto kept = std::ranges::find(options.host_groups, number, &HostGroup::group);
    if (kept != options.host_groups.end()) {
      layouts.push_back(kept->layout);
    } else {
      member.groups.push_back(&shape_like({.number = number, .entries = (*groups)[number]}));
      layouts.push_back(member.groups.back()->layout.get());
    }
  }
  const WGPUPipelineLayoutDescriptor descriptor{.label = string_of(label.c_str()),
                                                .bindGroupLayoutCount = layouts.size(),
                                                .bindGroupLayouts = layouts.data()};
  member.layout = Ref(wgpuDeviceCreatePipelineLayout(device().handle.get(), &descriptor));
  members.push_back(std::move(member));
  return {};
}

const GroupShape& Family::shape_like(GroupShape wanted) {
  for (const GroupShape& shape : shapes) {
    if (same_entries(shape, wanted)) return shape;
  }
  std::vector<WGPUBindGroupLayoutEntry> entries;
  entries.reserve(wanted.entries.size());
  for (const GroupShape::Entry& entry : wanted.entries) entries.push_back(entry.layout);
  const WGPUBindGroupLayoutDescriptor descriptor{
      .label = string_of(label.c_str()), .entryCount = entries.size(), .entries = entries.data()};
  wanted.layout = Ref(wgpuDeviceCreateBindGroupLayout(device().handle.get(), &descriptor));
  wanted.index = static_cast<std::uint32_t>(shapes.size());
  return shapes.emplace_back(std::move(wanted));
}

}  // namespace ferry::webgpu
