#include "vulkan/program/vulkan_layout.hpp"

#include <algorithm>

#include "message.hpp"
#include "vulkan/program/family_plan.hpp"
#include "vulkan/program/family_source.hpp"

namespace ferry::vk {
namespace {

Result<std::vector<StageCode>> rewrite_stages(const ProgramSource& program, Rewrite moves) {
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

  std::vector<StageCode> stages;
  for (std::size_t i = 0; i < program.stages.size(); ++i) {
    const Shader& shader = program.stages[i];
    stages.push_back({shader.stage(),
                      shader.entry_point(),
                      std::move((*modules)[i]),
                      {shader.specializations().begin(), shader.specializations().end()}});
  }
  return stages;
}

ProgramUse use_of(const VulkanLayout& layout, const ProgramSource& program) {
  ProgramUse use{program.drawn_by, program.declared.stages == mask_of(Stage::compute)};
  for (const Resource& resource : layout.schema.resources()) {
    use.reads.push_back(program.reads(resource.slot) && !layout.options().host.owns(resource.slot));
    use.writes.push_back(use.reads.back() &&
                         program.declared.find(resource.slot)->writable_in != 0);
  }
  for (const GroupLayout& group : layout.groups) {
    if (group.inline_bytes != 0 && layout.pipeline_layout->device().faults.needs_every_inline_block)
      use.groups.push_back(group.index);
  }
  return use;
}

const StageCode* find_stage(const FamilyLayout& layout, std::uint32_t program, Stage stage) {
  const std::vector<StageCode>& stages = VulkanLayout::of(layout).code[program];
  const auto found = std::ranges::find(stages, stage, &StageCode::stage);
  return found == stages.end() ? nullptr : &*found;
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

Result<std::shared_ptr<VulkanFamily>> VulkanFamily::create(
    const std::shared_ptr<Backend>& backend, const std::vector<BlockDeclaration>& blocks,
    const FamilyOptions& options) {
  const Device& device = static_cast<const BufferMemory&>(*backend).device();
  HostPart host;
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
  auto family = std::make_shared<VulkanFamily>(backend, blocks);
  family->name = options.name;
  family->host = std::move(host);
  return family;
}

Result<std::shared_ptr<const FamilyLayout>> VulkanLayout::create(
    const std::shared_ptr<Family>& family, const RouteRules& rules,
    std::span<const ProgramCode> programs, Language if_stripped) {
  const auto& device = static_cast<const BufferMemory&>(*family->backend).shared_device();
  const auto layout = std::make_shared<VulkanLayout>(family);
  const HostPart& host = layout->options().host;
  auto source = FamilySource::read(programs, if_stripped);
  if (!source) return source.error();
  if (auto known = check_lengths_are_known(source->all, host); !known) return known.error();
  auto schema = Schema::make(std::move(source->all), family->declarations);
  if (!schema) return schema.error();
  layout->schema = *std::move(schema);

  auto plan = plan_family(device, rules, layout->schema, source->programs, host);
  if (!plan) return plan.error();
  layout->routes = std::move(plan->routes);
  layout->record = plan->moves.record;
  layout->material_layout = plan->moves.materials;
  auto made = PipelineLayout::create(device, {layout->schema, layout->routes, plan->moves,
                                              plan->array_length, host, layout->options().name});
  if (!made) return made.error();
  layout->pipeline_layout = *std::move(made);

  std::vector<bool> is_kept;
  for (const Resource& resource : layout->schema.resources())
    is_kept.push_back(host.owns(resource.slot));
  layout->place_resources(device->limits, is_kept);
  layout->add_groups();
  if (layout->material_layout) {
    std::uint32_t rows = std::min(device->limits.storage.max_range, max_page_bytes) /
                         layout->material_layout->rows.stride;
    if (layout->row_textures() != 0)
      rows = std::min(rows, plan->array_length / layout->row_textures());
    layout->material_table = std::make_unique<MaterialTable>(layout->backend, *layout,
                                                             layout->material_layout->rows.stride,
                                                             layout->row_textures() != 0, rows);
  }
  for (std::size_t i = 0; i < programs.size(); ++i) {
    auto stages = rewrite_stages(source->programs[i], plan->moves);
    if (!stages) return FamilySource::about(stages.error(), i, programs.size());
    layout->code.push_back(*std::move(stages));
    layout->add_program(use_of(*layout, source->programs[i]), true);
  }
  return family->publish(layout);
}

void VulkanLayout::add_groups() {
  for (std::uint32_t number = 0; number < pipeline_layout->sets().size(); ++number) {
    const SetShape& shape = set(number).shape();
    if (set(number).is_hosts() || shape.has_variable_count || shape.bindings.empty()) continue;
    std::vector<GroupBinding> bindings;
    bindings.reserve(shape.bindings.size());
    for (const SetBinding& binding : shape.bindings) {
      bindings.push_back({.is_inline = binding.is_inline(),
                          .slot = {number, binding.layout.binding},
                          .dynamic_offset = binding.is_dynamic() ? 0 : no_id,
                          .least_size = binding.least_range});
    }
    // The set's update template reads the group's contents.
    [[maybe_unused]] const GroupLayout& group =
        add_group(number, std::move(bindings), shape.is_pushed());
    assert(std::ranges::equal(group.bindings, shape.bindings, {}, &GroupBinding::first,
                              &SetBinding::first));
  }
}

VkPipelineLayout Program::layout() const {
  return VulkanLayout::of(*family_).pipeline_layout->handle();
}

std::span<const VkDescriptorSetLayout> Program::set_layouts() const {
  return VulkanLayout::of(*family_).pipeline_layout->set_handles();
}

std::span<const std::uint32_t> Program::spirv(Stage stage) const {
  const StageCode* code = find_stage(*family_, index_, stage);
  return code != nullptr ? code->words : std::span<const std::uint32_t>();
}

const char* Program::entry_point(Stage stage) const {
  const StageCode* code = find_stage(*family_, index_, stage);
  return code != nullptr ? code->entry_point.c_str() : nullptr;
}

}  // namespace ferry::vk
