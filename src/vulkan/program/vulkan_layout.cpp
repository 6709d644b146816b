#include "vulkan/program/vulkan_layout.hpp"

#include <algorithm>

#include "message.hpp"
#include "vulkan/binding/bindless_array.hpp"
#include "vulkan/binding/descriptor_limits.hpp"

namespace ferry::vk {
namespace {

const StageCode* find_stage(const ProgramState& program, Stage stage) {
  const std::vector<StageCode>& stages = VulkanProgram::of(program).stages;
  const auto found = std::ranges::find(stages, stage, &StageCode::stage);
  return found == stages.end() ? nullptr : &*found;
}

/// A row is written while the GPU reads its neighbour. In memory that is not coherent, the two may
/// not share an atom.
std::uint32_t row_alignment(const Device& device) {
  constexpr VkMemoryPropertyFlags visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
  const bool needs_flushes = std::ranges::any_of(
      std::span(device.memory.memoryTypes, device.memory.memoryTypeCount), [](VkMemoryType type) {
        return (type.propertyFlags & (visible | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)) == visible;
      });
  return needs_flushes ? static_cast<std::uint32_t>(device.vk_limits.nonCoherentAtomSize) : 1;
}

SpirvTarget target_of(const std::shared_ptr<const Device>& device, const HostPart& host) {
  SpirvTarget target{.limits = device->limits,
                     .host_pushes = !host.push_ranges.empty(),
                     .has_8_bit_storage = device->enabled.storage_8_bit,
                     .has_16_bit_storage = device->enabled.storage_16_bit,
                     .helpers_skip_storage_reads = device->faults.helpers_skip_storage_reads,
                     .row_alignment = row_alignment(*device)};
  // The records, the links and the rows are the three.
  std::uint64_t others = device->vk_limits.maxColorAttachments + 3;
  for (const auto& [set, layout] : host.sets) {
    target.host_sets.insert(set);
    target.limits = beside(layout->shape(), target.limits);
    others += layout->shape().descriptor_count;
  }
  if (!device->enabled.descriptor_indexing) {
    target.bindless_obstacle = "descriptor indexing is not enabled";
  } else if (device->faults.mistranslates_bindless) {
    target.bindless_obstacle = "this driver may get a bindless array wrong";
  }
  target.find_array_length = [device, others](const Interface& all, const TextureArray& array) {
    constexpr std::size_t fewest_rows = 256;
    std::uint64_t taken = others;
    for (const Resource& resource : all.resources) taken += resource.count;
    return find_bindless_length(
        device, all, array, static_cast<std::uint32_t>(fewest_rows * array.textures.size()), taken);
  };
  return target;
}

}  // namespace

Result<std::shared_ptr<VulkanFamily>> VulkanFamily::create(
    const std::shared_ptr<Backend>& backend, const std::vector<BlockDeclaration>& blocks,
    const FamilyOptions& options, const RouteRules& rules, Language if_stripped) {
  const auto& memory = static_cast<const BufferMemory&>(*backend);
  const Device& device = memory.device();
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
  family->target = target_of(memory.shared_device(), host);
  family->target.rules = rules;
  family->target.array_lengths = options.array_lengths;
  family->target.stripped_language = if_stripped;
  family->host = std::move(host);
  return family;
}

VulkanLayout::VulkanLayout(const std::shared_ptr<Family>& of)
    : FamilyLayout(of), spirv(*this, options().target, of->declarations) {}

Result<std::shared_ptr<const FamilyLayout>> VulkanLayout::finish(
    std::span<const ObjectBinding> default_objects) {
  const auto& device = static_cast<const BufferMemory&>(backend).shared_device();
  // A lost device refuses a bindless array too, and doing without one would hide the loss.
  if (auto alive = device->loss->check(); !alive) return alive.error();
  auto made =
      PipelineLayout::create(device, {*this, spirv.array_length(), options().host, options().name});
  if (!made) return made.error();
  pipeline_layout = *std::move(made);
  add_groups();
  if (material_layout) {
    const std::uint32_t stride = material_layout->rows.stride;
    std::uint32_t rows = std::min(device->limits.storage.max_range, max_page_bytes) / stride;
    if (row_textures() != 0) rows = std::min(rows, spirv.array_length() / row_textures());
    material_table = std::make_unique<MaterialTable>(backend, *this, *material_layout, rows);
  }
  return family->publish(shared_from_this(), default_objects);
}

std::shared_ptr<const ProgramState> VulkanLayout::add(SpirvProgram program) const {
  for (const GroupLayout& group : groups) {
    if (group.inline_bytes != 0 && pipeline_layout->device().faults.needs_every_inline_block)
      program.use.groups.push_back(group.index);
  }
  return std::make_shared<const VulkanProgram>(VulkanProgram{
      {&plan_for(program.use, true), std::move(program.routes)}, std::move(program.stages)});
}

Handle VulkanLayout::keep(ShaderBindings shaders) const {
  const std::lock_guard lock(shaders_mutex_);
  return reinterpret_cast<std::uintptr_t>(&*shaders_.insert(std::move(shaders)).first);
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

VkPipelineLayout Layout::layout() const {
  return VulkanLayout::of(*family_).pipeline_layout->handle();
}

std::span<const VkDescriptorSetLayout> Layout::set_layouts() const {
  return VulkanLayout::of(*family_).pipeline_layout->set_handles();
}

std::span<const VkPushConstantRange> Layout::push_ranges() const {
  return VulkanLayout::of(*family_).pipeline_layout->push_ranges();
}

std::vector<ProgramShader> Program::shaders() const {
  std::vector<ProgramShader> all;
  for (const StageCode& code : VulkanProgram::of(*state_).stages)
    all.push_back({stage_flag(code.stage), code.words, code.entry_point.c_str()});
  return all;
}

std::span<const std::uint32_t> Program::spirv(Stage stage) const {
  const StageCode* code = find_stage(*state_, stage);
  return code != nullptr ? code->words : std::span<const std::uint32_t>();
}

const char* Program::entry_point(Stage stage) const {
  const StageCode* code = find_stage(*state_, stage);
  return code != nullptr ? code->entry_point.c_str() : nullptr;
}

}  // namespace ferry::vk
