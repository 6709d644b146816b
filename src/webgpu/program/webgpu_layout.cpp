#include "webgpu/program/webgpu_layout.hpp"

#include <ferry/layout/packing_rules.hpp>

#include <numeric>

#include "align.hpp"
#include "message.hpp"
#include "webgpu/device/immediates.hpp"

namespace ferry::webgpu {
namespace {

bool is_subgroup_operation(const std::string& call) { return call.starts_with("subgroup"); }

std::optional<std::string> batch_obstacle(const Device& device, const ProgramSource& program,
                                          const Declared& block) {
  if (program.drawn_by == DrawnBy::host)
    return "the host draws a program that reads it, and so owns the instances";
  if (program.stages == mask_of(Stage::compute)) return "a compute program reads it";
  if (std::ranges::any_of(program.reach.calls, is_subgroup_operation))
    return "a program that reads it has subgroup operations, which would span draws";
  if (device.chunk_bytes != 0 && program.reads_instances())
    return "a program that reads it asks for its instance, and the records are uniform arrays";
  if (block.type->kind == HostType::Kind::sequence && program.reach.words.contains(block.name))
    return text("a program reads the variable, and not just ", block.name, "_at() and ", block.name,
                "_length()");
  for (const wgsl::Accessor& accessor : block.accessors) {
    if (program.reach.calls_with_literal.contains(accessor.name))
      return text("a program gives ", accessor.name, "() a number in place of the draw's index");
  }
  return std::nullopt;
}

bool has_array(const HostType& type) {
  return type.kind == HostType::Kind::array || type.kind == HostType::Kind::sequence ||
         std::ranges::any_of(type.fields,
                             [](const HostField& field) { return has_array(*field.type); });
}

std::optional<std::string> push_obstacle(const HostType& type, Route asked) {
  if (has_array(type)) return "WGSL allows no array among immediates";
  if (asked != Route::push) return "on WebGPU it is taken only when it is asked for";
  return std::nullopt;
}

/// One list of declarations serves both APIs, so a slot that is given beside a name is Vulkan's.
std::vector<BlockDeclaration> without_slots(std::vector<BlockDeclaration> blocks) {
  for (BlockDeclaration& block : blocks) {
    if (!block.name.empty()) block.slot.reset();
  }
  return blocks;
}

}  // namespace

bool WebGpuLayout::writes(const ProgramSource& program, std::size_t resource) const {
  const auto& buffer = source.declared[resource].resource;
  if (!buffer || buffer->layout.buffer.type != WGPUBufferBindingType_Storage ||
      (program.uses[resource] & mask_of(Stage::vertex)) != 0)
    return false;
  // A type of the host's may hold atomics, which need write access even to be declared.
  return buffer->element.empty() || buffer->form == Form::counted ||
         program.reach.writes.contains(buffer->name);
}

bool WebGpuLayout::binds_writable(const ProgramSource& program, std::size_t resource) const {
  const auto& buffer = source.declared[resource].resource;
  return is_open ? buffer && buffer->layout.buffer.type == WGPUBufferBindingType_Storage
                 : writes(program, resource);
}

Result<std::shared_ptr<Family>> WebGpuFamily::create(const std::shared_ptr<Backend>& backend,
                                                     const LayoutInfo& info,
                                                     const FamilyOptions& options) {
  auto family = std::make_shared<WebGpuFamily>(backend, without_slots(info.blocks));
  auto source = FamilySource::read(static_cast<const BufferMemory&>(*backend).device(),
                                   family->declarations, info.resources, options);
  if (!source) return source.error();
  family->name = options.name;
  family->source = *std::move(source);
  for (const auto& [group, layout] : options.host_groups)
    family->host_groups[group] = Ref<WGPUBindGroupLayout>::share(layout);
  return std::shared_ptr<Family>(std::move(family));
}

Result<std::shared_ptr<WebGpuLayout>> WebGpuLayout::create(const std::shared_ptr<Family>& family,
                                                           const RouteRules& rules,
                                                           std::span<const ProgramCode> programs) {
  auto layout = std::make_shared<WebGpuLayout>(family);
  layout->label = "ferry: " + WebGpuFamily::of(*family).name;
  layout->source = WebGpuFamily::of(*family).source;
  layout->is_open = programs.empty();
  layout->program_count = programs.size();
  std::vector<ProgramSource> readers;
  if (layout->is_open) readers.push_back(layout->source.reader_of_all(layout->device()));
  for (const ProgramCode& code : programs) {
    auto program = layout->source.read(code);
    if (!program) return about_program(program.error(), readers.size(), programs.size());
    readers.push_back(*std::move(program));
  }
  if (auto planned = layout->plan(rules, readers); !planned) return planned.error();
  layout->place_resources(layout->device().limits,
                          std::vector<bool>(layout->source.declared.size()));
  std::vector<PipelineLayout> pipeline_layouts;
  for (const ProgramSource& program : readers) {
    auto made = layout->create_pipeline_layout(program);
    if (!made) return made.error();
    pipeline_layouts.push_back(*std::move(made));
  }
  if (layout->is_open) layout->shared_layout = pipeline_layouts.front();
  for (std::size_t i = 0; i < programs.size(); ++i) {
    auto built = layout->build(readers[i], pipeline_layouts[i]);
    if (!built) return built.error();
    layout->programs.push_back(*std::move(built));
  }
  return layout;
}

Result<std::shared_ptr<const ProgramState>> WebGpuLayout::admit(const ProgramCode& code) const {
  const auto program = source.read(code);
  if (!program) return program.error();
  for (std::size_t i = 0; i < program->uses.size(); ++i) {
    const Resource& resource = schema.resources()[i];
    if ((program->uses[i] & ~resource.used_in) == 0) continue;
    return fail(ErrorCode::unsupported, "the vertex stage reads ", to_string(resource),
                ", and may not: it can be written, or the device has no storage buffers there");
  }
  return build(*program, shared_layout);
}

BatchObstacles WebGpuLayout::obstacles_of(const ProgramSource& program) const {
  BatchObstacles obstacles;
  for (const Schema::Block& block : schema.blocks()) {
    const bool reads = program.uses[block.resource] != 0;
    obstacles.reads.push_back(reads);
    obstacles.blocks.push_back(
        reads ? batch_obstacle(device(), program, source.declared[block.resource]) : std::nullopt);
  }
  return obstacles;
}

Result<void> WebGpuLayout::plan(const RouteRules& rules, std::span<const ProgramSource> sources) {
  for (const ProgramSource& program : sources) source.add_uses(program);
  auto made = Schema::make(source.all, family->declarations);
  if (!made) return made.error();
  schema = *std::move(made);
  for (std::size_t i = 0; i < source.declared.size(); ++i)
    frequencies[schema.resources()[i].slot] = source.declared[i].frequency;
  std::vector<RouteRequest> requests;
  for (const Schema::Block& block : schema.blocks()) {
    RouteRequest& request = requests.emplace_back(schema.request(block, rules));
    request.push_obstacle = push_obstacle(*block.type, request.route);
    if (request.batch_obstacle) continue;
    if (block.frequency == Frequency::per_frame) {
      request.batch_obstacle = "its accessor takes no draw index";
    } else if (source.declared[block.resource].accessors.empty()) {
      request.batch_obstacle = "it has members beside its runtime array";
    } else if (block.copy.has_runtime_array() && device().chunk_bytes != 0) {
      request.batch_obstacle = "it has a runtime array, and the records are uniform arrays";
    }
  }
  std::vector<BatchObstacles> obstacles;
  obstacles.reserve(sources.size());
  for (const ProgramSource& program : sources) obstacles.push_back(obstacles_of(program));
  if (auto chosen = FamilyRoutes(*this, device().limits, schema.all(), rules, std::move(requests))
                        .plan(obstacles, [](bool) {});
      !chosen)
    return chosen;

  std::vector<Slot> recorded;
  std::vector<Slot> tabled;
  for (std::size_t id = 0; id < routes.size(); ++id) {
    if (routes[id].route == Route::batch)
      (is_in_table[id] ? tabled : recorded).push_back(routes[id].slot);
  }
  if (recorded.empty()) return {};
  has_instance_readers = device().chunk_bytes == 0 &&
                         (is_open || std::ranges::any_of(sources, &ProgramSource::reads_instances));
  lay_out_records(recorded);
  if (!tabled.empty()) lay_out_material_table(tabled);
  if (device().chunk_bytes != 0 && window_records == 0) {
    return fail(ErrorCode::route_unavailable, "a record of ", record->stride, " bytes exceeds the ",
                device().chunk_bytes, " of a uniform array; put a block on the dynamic route");
  }
  return {};
}

void WebGpuLayout::lay_out_records(std::span<const Slot> recorded) {
  std::vector<Slot> fields(recorded.begin(), recorded.end());
  const std::size_t pooled = std::erase_if(fields, [&](Slot slot) {
    return schema.all().find(slot)->kind == ResourceKind::storage_block;
  });
  record = lay_out_record(schema.all(), fields);
  // With the blocks that change most often, so that a material's group stays its own.
  record->slot = std::ranges::max(recorded);
  const auto is_given = [](const std::optional<BlockRoute>& fallback) {
    return fallback.has_value();
  };
  if (pooled != 0 || std::ranges::any_of(fallbacks, is_given))
    record->slot = free_slot_after(record->slot);
  const std::uint32_t chunk_bytes = device().chunk_bytes;
  if (chunk_bytes == 0) return;
  // Each chunk must start at an aligned offset.
  const std::uint32_t alignment = device().limits.uniform.alignment;
  if (std::lcm<std::uint64_t>(record->stride, alignment) > chunk_bytes)
    record->stride = align_up(record->stride, alignment);
  const std::uint32_t step = alignment / std::gcd(record->stride, alignment);
  window_records = chunk_bytes / record->stride / step * step;
}

// Its two buffers are in the records' group, so that a material's own group never names them.
void WebGpuLayout::lay_out_material_table(std::span<const Slot> tabled) {
  MaterialTableLayout& table = material_layout.emplace(
      MaterialTableLayout{free_slot_after(record->slot), lay_out_record(schema.all(), tabled)});
  table.rows.slot = free_slot_after(table.links);
  material_table = std::make_unique<MaterialTable>(
      backend, *this, table, device().limits.storage.max_range / table.rows.stride);
}

Result<std::shared_ptr<const ProgramState>> WebGpuLayout::build(
    const ProgramSource& program, const PipelineLayout& pipeline_layout) const {
  auto own = ProgramRoutes::make(*this, obstacles_of(program));
  if (!own) return own.error();
  ProgramUse use{.drawn_by = program.drawn_by,
                 .computes = program.stages == mask_of(Stage::compute),
                 .groups = pipeline_layout.groups,
                 .merging = own->merging,
                 .reads_instances = has_instance_readers && own->merging != Merging::none &&
                                    program.reads_instances()};
  for (std::size_t resource = 0; resource < program.uses.size(); ++resource) {
    use.reads.push_back(program.uses[resource] != 0);
    use.writes.push_back(use.reads.back() && writes(program, resource));
  }
  const ProgramPlan& plan = plan_for(use, false);
  auto wgsl = write_wgsl(*this, program, plan);
  if (!wgsl) return wgsl.error();
  return std::shared_ptr<const ProgramState>(
      std::make_shared<WebGpuProgram>(WebGpuProgram{{&plan, std::move(own->routes)},
                                                    program.named_entry_points,
                                                    program.entry_points,
                                                    *std::move(wgsl),
                                                    pipeline_layout.handle}));
}

Result<PipelineLayout> WebGpuLayout::create_pipeline_layout(const ProgramSource& program) {
  auto entries = entries_of(*this, program, find_merging(*this, obstacles_of(program)).first);
  if (!entries) return entries.error();
  PipelineLayout made;

  // A layout has no gaps, so a group that it skips is an empty one.
  const auto& host_groups = WebGpuFamily::of(*family).host_groups;
  if (!host_groups.empty())
    entries->resize(std::max<std::size_t>(entries->size(), host_groups.rbegin()->first + 1));
  std::vector<WGPUBindGroupLayout> layouts;
  for (std::uint32_t number = 0; number < entries->size(); ++number) {
    if (const auto kept = host_groups.find(number); kept != host_groups.end()) {
      layouts.push_back(kept->second.get());
      continue;
    }
    const auto group = group_like(number, (*entries)[number]);
    if (!group) return group.error();
    made.groups.push_back(*group);
    layouts.push_back(group_layouts[*group].handle.get());
  }
  WGPUPipelineLayoutDescriptor descriptor{.label = string_of(label.c_str()),
                                          .bindGroupLayoutCount = layouts.size(),
                                          .bindGroupLayouts = layouts.data()};
  if (const auto pushed = std::ranges::find(routes, Route::push, &BlockRoute::route);
      pushed != routes.end())
    reserve_immediates(
        descriptor,
        schema.blocks()[static_cast<std::size_t>(pushed - routes.begin())].copy.padded_size());
  made.handle = Ref(wgpuDeviceCreatePipelineLayout(device().handle.get(), &descriptor));
  if (!made.handle) return gave_null("wgpuDeviceCreatePipelineLayout");
  return made;
}

Result<std::uint32_t> WebGpuLayout::group_like(
    std::uint32_t number, const std::vector<WGPUBindGroupLayoutEntry>& entries) {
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
    bindings.push_back(
        {.slot = {number, entry.binding},
         .dynamic_offset = entry.buffer.hasDynamicOffset ? 0 : no_id,
         .least_size = record && record->slot == Slot{number, entry.binding} && has_long_records
                           ? longest_record().stride
                           : static_cast<std::uint32_t>(entry.buffer.minBindingSize)});
  }
  const WGPUBindGroupLayoutDescriptor descriptor{
      .label = string_of(label.c_str()), .entryCount = entries.size(), .entries = entries.data()};
  BindGroupLayout& made = group_layouts.emplace_back(backend.material_memory());
  made.label = label;
  made.entries = entries;
  made.handle = Ref(wgpuDeviceCreateBindGroupLayout(device().handle.get(), &descriptor));
  if (!made.handle) return gave_null("wgpuDeviceCreateBindGroupLayout");
  const GroupLayout& group = add_group(number, std::move(bindings), false);
  for (std::size_t i = 0; is_open && i < entries.size(); ++i) {
    const bool is_hosts = group.bindings[i].source == GroupBinding::Source::objects;
    auto placeholder = is_hosts ? Placeholder::create(device(), entries[i]) : Placeholder{};
    if (!placeholder) return placeholder.error();
    made.placeholders.push_back(*std::move(placeholder));
  }
  return group.index;
}

WGPUPipelineLayout Layout::layout() const {
  return (state_ ? WebGpuProgram::of(*state_).layout
                 : WebGpuLayout::of(*family_).shared_layout.handle)
      .get();
}

const std::string& Program::wgsl() const { return WebGpuProgram::of(*state_).wgsl; }

const char* Program::entry_point(Stage stage) const {
  const auto& entries = WebGpuProgram::of(*state_).entry_points;
  const auto found = std::ranges::find(entries, stage, &wgsl::Source::EntryPoint::stage);
  return found == entries.end() ? nullptr : found->name.c_str();
}

}  // namespace ferry::webgpu
