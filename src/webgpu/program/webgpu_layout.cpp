#include "webgpu/program/webgpu_layout.hpp"

#include <ferry/layout/packing_rules.hpp>

#include <numeric>

#include "align.hpp"
#include "message.hpp"

namespace ferry::webgpu {
namespace {

bool is_subgroup_operation(const std::string& call) { return call.starts_with("subgroup"); }

std::optional<std::string> batch_obstacle(const Schema& schema, const Schema::Block& block,
                                          const Declared& declared,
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
    for (const wgsl::Accessor& accessor : declared.accessors) {
      if (program.reach.calls_with_literal.contains(accessor.name))
        return text("a program gives ", accessor.name, "() a number in place of the draw's index");
    }
  }
  return std::nullopt;
}

}  // namespace

bool WebGpuLayout::writes(const ProgramSource& program, std::size_t resource) const {
  const auto& buffer = declared[resource].resource;
  if (!buffer || buffer->layout.buffer.type != WGPUBufferBindingType_Storage ||
      (program.uses[resource] & mask_of(Stage::vertex)) != 0)
    return false;
  // A type of the host's may hold atomics, which need write access even to be declared.
  return buffer->element == nullptr || program.reach.writes.contains(buffer->name);
}

Result<std::shared_ptr<const FamilyLayout>> WebGpuLayout::create(
    const std::shared_ptr<Family>& family, const RouteRules& rules, FamilySource source,
    const FamilyOptions& options) {
  const auto layout = std::make_shared<WebGpuLayout>(family);
  layout->label = "ferry: " + options.name;
  layout->declared = std::move(source.declared);
  auto schema = Schema::make(std::move(source.all), family->declarations);
  if (!schema) return schema.error();
  layout->schema = *std::move(schema);
  if (auto planned = layout->plan(rules, source.programs); !planned) return planned.error();
  layout->place_resources(layout->device().limits, std::vector<bool>(layout->declared.size()));
  for (const ProgramSource& program : source.programs) {
    if (auto added = layout->add_code(program, options); !added) return added.error();
  }
  return family->publish(layout);
}

Result<void> WebGpuLayout::plan(const RouteRules& rules, std::span<const ProgramSource> sources) {
  std::vector<RouteRequest> requests;
  for (const Schema::Block& block : schema.blocks()) {
    requests.push_back(schema.request(block, rules));
    requests.back().batch_obstacle =
        batch_obstacle(schema, block, declared[block.resource], sources);
  }
  const Limits& limits = device().limits;
  const auto choices = plan_routes(limits, schema.all(), requests);
  if (!choices) return choices.error();
  routes = schema.routes(*choices, rules);

  std::vector<Slot> batched;
  for (const BlockRoute& block : routes) {
    if (block.route == Route::batch) batched.push_back(block.slot);
  }
  if (batched.empty()) return {};
  lay_out_records(batched);
  if (device().chunk_bytes != 0 && window_records == 0) {
    return fail(ErrorCode::route_unavailable, "a record of ", record->stride, " bytes exceeds the ",
                device().chunk_bytes, " of a uniform array; put a block on the dynamic route");
  }
  return {};
}

void WebGpuLayout::lay_out_records(std::span<const Slot> batched) {
  record = lay_out_record(schema.all(), batched);
  // With the blocks that change most often, so that a material's group stays its own.
  record->slot = std::ranges::max(batched);
  const std::uint32_t chunk_bytes = device().chunk_bytes;
  if (chunk_bytes == 0) return;
  // Each chunk must start at an aligned offset.
  const std::uint32_t alignment = device().limits.uniform.alignment;
  if (std::lcm<std::uint64_t>(record->stride, alignment) > chunk_bytes)
    record->stride = align_up(record->stride, alignment);
  const std::uint32_t step = alignment / std::gcd(record->stride, alignment);
  window_records = chunk_bytes / record->stride / step * step;
}

Result<void> WebGpuLayout::add_code(const ProgramSource& program, const FamilyOptions& options) {
  auto entries = entries_of(*this, program);
  if (!entries) return entries.error();
  auto wgsl = write_wgsl(*this, program);
  if (!wgsl) return wgsl.error();

  ProgramUse use{program.drawn_by, program.stages == mask_of(Stage::compute)};
  for (std::size_t resource = 0; resource < declared.size(); ++resource) {
    use.reads.push_back(program.uses[resource] != 0);
    use.writes.push_back(use.reads.back() && writes(program, resource));
  }
  // A layout has no gaps, so a group that it skips is an empty one.
  for (const HostGroup& kept : options.host_groups)
    entries->resize(std::max<std::size_t>(entries->size(), kept.group + 1));
  std::vector<WGPUBindGroupLayout> layouts;
  for (std::uint32_t number = 0; number < entries->size(); ++number) {
    const auto kept = std::ranges::find(options.host_groups, number, &HostGroup::group);
    if (kept == options.host_groups.end())
      use.groups.push_back(group_like(number, (*entries)[number]));
    layouts.push_back(kept != options.host_groups.end()
                          ? kept->layout
                          : group_layouts[use.groups.back()].handle.get());
  }
  const WGPUPipelineLayoutDescriptor descriptor{.label = string_of(label.c_str()),
                                                .bindGroupLayoutCount = layouts.size(),
                                                .bindGroupLayouts = layouts.data()};
  code.push_back({program.entry_points, *std::move(wgsl),
                  Ref(wgpuDeviceCreatePipelineLayout(device().handle.get(), &descriptor))});
  add_program(use, false);
  return {};
}

std::uint32_t WebGpuLayout::group_like(std::uint32_t number,
                                       const std::vector<WGPUBindGroupLayoutEntry>& entries) {
  const auto key = [](const WGPUBindGroupLayoutEntry& entry) {
    return std::tuple(entry.binding, entry.visibility, entry.buffer.type);
  };
  for (const GroupLayout& group : groups) {
    if (group.number == number &&
        std::ranges::equal(group_layouts[group.index].entries, entries, {}, key, key))
      return group.index;
  }
  std::vector<GroupBinding> bindings;
  bindings.reserve(entries.size());
  for (const WGPUBindGroupLayoutEntry& entry : entries) {
    bindings.push_back({.slot = {number, entry.binding},
                        .dynamic_offset = entry.buffer.hasDynamicOffset ? 0 : no_id,
                        .least_size = static_cast<std::uint32_t>(entry.buffer.minBindingSize)});
  }
  const WGPUBindGroupLayoutDescriptor descriptor{
      .label = string_of(label.c_str()), .entryCount = entries.size(), .entries = entries.data()};
  group_layouts.push_back(
      {label, entries, Ref(wgpuDeviceCreateBindGroupLayout(device().handle.get(), &descriptor))});
  return add_group(number, std::move(bindings), false).index;
}

WGPUPipelineLayout Program::layout() const {
  return WebGpuLayout::of(*family_).code[index_].layout.get();
}

const std::string& Program::wgsl() const { return WebGpuLayout::of(*family_).code[index_].wgsl; }

const char* Program::entry_point(Stage stage) const {
  const auto& entries = WebGpuLayout::of(*family_).code[index_].entry_points;
  const auto found = std::ranges::find(entries, stage, &wgsl::Source::EntryPoint::stage);
  return found == entries.end() ? nullptr : found->name.c_str();
}

}  // namespace ferry::webgpu
