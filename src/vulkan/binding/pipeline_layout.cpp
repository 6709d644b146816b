#include "vulkan/binding/pipeline_layout.hpp"

#include <algorithm>

#include "align.hpp"
#include "message.hpp"
#include "vulkan/binding/bindless_array.hpp"
#include "vulkan/binding/descriptor_limits.hpp"

namespace ferry::vk {
namespace {

std::optional<VkDescriptorType> descriptor_type(ResourceKind kind, bool dynamic) {
  switch (kind) {
    case ResourceKind::uniform_block:
      return dynamic ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC
                     : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    case ResourceKind::storage_block:
      return dynamic ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC
                     : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    case ResourceKind::sampler:
      return VK_DESCRIPTOR_TYPE_SAMPLER;
    case ResourceKind::sampled_image:
      return VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
    case ResourceKind::combined_image_sampler:
      return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    case ResourceKind::storage_image:
      return VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    case ResourceKind::uniform_texel_buffer:
      return VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
    case ResourceKind::storage_texel_buffer:
      return VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
    case ResourceKind::input_attachment:
      return VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
    case ResourceKind::acceleration_structure:
      return VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
    case ResourceKind::push_block:
      break;
  }
  return std::nullopt;
}

/// Says what it takes for the host to bind a resource of `set` itself.
std::string how_to_keep(const ProgramLayout& program, std::uint32_t set) {
  std::string blocks;
  for (const BlockRoute& block : program.routes) {
    if (block.slot.set == set) blocks += text(blocks.empty() ? "'" : ", '", block.name, "'");
  }
  return text("keep the whole of set ", set, " in FamilyOptions::host_sets",
              blocks.empty()
                  ? ""
                  : text(", and move ", blocks,
                         " to another set, since ferry fills no block in a set of yours"));
}

/// Blames a limit on the longest descriptor array, if there is one.
Error with_array_advice(Error error, const PipelineLayout::Plan& plan) {
  const Resource* longest = nullptr;
  for (const Resource& resource : plan.layout.schema.resources()) {
    if (!plan.host.owns(resource.slot) &&
        resource.count > (longest != nullptr ? longest->count : 1))
      longest = &resource;
  }
  if (longest != nullptr) {
    error.message += text("; shorten ", to_string(*longest), ", which has ", longest->count,
                          " elements, or for the limits of update-after-bind, ",
                          how_to_keep(plan.layout, longest->slot.set));
  }
  return error;
}

/// Sorts a family's resources into the sets that ferry makes.
class Draft {
 public:
  explicit Draft(const Device& device)
      : device_(device), max_sets_(std::min(device.limits.max_sets, max_groups)) {}

  Result<void> add_all(const PipelineLayout::Plan& plan) {
    const ProgramLayout& program = plan.layout;
    for (std::uint32_t id = 0; id < program.schema.resources().size(); ++id) {
      const Resource& resource = program.schema.resources()[id];
      if (plan.host.owns(resource.slot)) continue;
      Result<void> added;
      if (const auto block = program.schema.block_of(id)) {
        const Route route = program.fallbacks[*block].value_or(program.routes[*block]).route;
        if (route != Route::batch || program.is_pooled(*block)) added = add_block(resource, route);
      } else if (!program.is_in_array(resource.slot) || program.binds_array_textures) {
        added = add_hosts(resource, program);
      }
      if (!added) return within(added.error(), to_string(resource));
    }

    for (const auto& [number, layout] : plan.host.sets) {
      if (auto made = make_room(number); !made)
        return within(made.error(), "the host's set ", number);
    }
    if (!program.record) return {};
    if (auto added = add_records(program.longest_record(), program.schema.all()); !added)
      return added;
    return program.material_layout ? add_table(plan) : Result<void>();
  }

  [[nodiscard]] std::vector<SetShape> shapes(const HostPart& host) const {
    std::vector<SetShape> all;
    for (std::uint32_t set = 0; set < sets_.size(); ++set) {
      const auto hosts = host.sets.find(set);
      VkDescriptorSetLayoutCreateFlags flags = 0;
      if (set == pushed_set_) flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR;
      all.push_back(hosts != host.sets.end() ? hosts->second->shape()
                                             : SetShape(sets_[set], flags));
    }
    if (array_shape_) all[array_set_] = *array_shape_;
    return all;
  }

  VkPushConstantRange push_range{};

 private:
  Result<void> add_block(const Resource& block, Route route) {
    const VkShaderStageFlags stages = stage_flags(block.declared_in);
    const std::uint32_t size = block.block->size();
    if (route == Route::push) {
      push_range = {.stageFlags = stages, .size = align_up(size, 4)};
      return {};
    }
    if (route == Route::push_descriptor) pushed_set_ = block.slot.set;
    const bool is_inline = route == Route::inline_block;
    return add(
        block.slot,
        {.layout = {.descriptorType = is_inline
                                          ? VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK
                                          : *descriptor_type(block.kind, route == Route::dynamic),
                    .descriptorCount = is_inline ? align_up(size, InlineLimits::granularity) : 1,
                    .stageFlags = stages},
         .filler = Filler::ferry,
         .least_range = std::max(size, 1U)});
  }

  Result<void> add_storage(Slot slot, StageMask stages, std::uint32_t stride) {
    if (stages == 0) return {};
    return add(slot, {.layout = {.descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                 .descriptorCount = 1,
                                 .stageFlags = stage_flags(stages)},
                      .filler = Filler::ferry,
                      .least_range = stride});
  }

  Result<void> add_records(const RecordLayout& record, const Interface& all,
                           std::span<const Slot> textures = {}) {
    StageMask stages = record.instances ? mask_of(Stage::vertex) : 0;
    for (const Slot texture : textures) stages |= all.find(texture)->used_in;
    for (const RecordLayout::Field& field : record.fields) stages |= all.find(field.block)->used_in;
    return add_storage(record.slot, stages, record.stride);
  }

  Result<void> add_table(const PipelineLayout::Plan& plan) {
    const auto& [links, rows, array] = *plan.layout.material_layout;
    const StageMask first_stages =
        mask_of(Stage::vertex) | (plan.layout.schema.all().stages & mesh_stages);
    if (auto added = add_storage(links, first_stages, sizeof(DrawLink)); !added) return added;
    if (auto added = add_records(rows, plan.layout.schema.all(),
                                 array ? array->textures : std::span<const Slot>());
        !added || !array)
      return added;
    array_set_ = array->slot.set;
    array_shape_ = bindless_shape(plan.layout.schema.all(), *array, plan.array_length);
    return make_room(array_set_);
  }

  Result<void> add_hosts(const Resource& resource, const ProgramLayout& program) {
    const auto type = descriptor_type(resource.kind, false);
    const bool lacks_extension =
        resource.kind == ResourceKind::acceleration_structure && !device_.acceleration_structures;
    if (type && resource.count != 0 && !lacks_extension) {
      return add(resource.slot, {.layout = {.descriptorType = *type,
                                            .descriptorCount = resource.count,
                                            .stageFlags = stage_flags(resource.declared_in)},
                                 .filler = resource.used_in != 0 ? Filler::host : Filler::nobody});
    }
    if (resource.used_in == 0) return {};
    if (resource.kind == ResourceKind::push_block) {
      return fail(ErrorCode::missing_value,
                  "nothing would fill it; declare it with per_frame(), per_material() or "
                  "per_draw(), or name it in FamilyOptions::host_push_ranges");
    }
    return fail(ErrorCode::unsupported,
                lacks_extension ? "it needs VK_KHR_acceleration_structure; enable that, or "
                                : "it is a descriptor array of unknown length; give its length in "
                                  "FamilyOptions::array_lengths, or ",
                how_to_keep(program, resource.slot.set));
  }

  Result<void> add(Slot slot, SetBinding binding) {
    if (auto made = make_room(slot.set); !made) return made;
    binding.layout.binding = slot.binding;
    sets_[slot.set].push_back(binding);
    return {};
  }

  Result<void> make_room(std::uint32_t set) {
    if (set >= max_sets_) {
      return fail(ErrorCode::limit_exceeded, "the device has only ", max_sets_, " descriptor sets");
    }
    sets_.resize(std::max<std::size_t>(sets_.size(), set + 1));
    return {};
  }

  const Device& device_;
  std::uint32_t max_sets_;
  std::vector<std::vector<SetBinding>> sets_;
  std::optional<std::uint32_t> pushed_set_;
  std::optional<SetShape> array_shape_;
  std::uint32_t array_set_ = 0;
};

}  // namespace

Result<std::unique_ptr<PipelineLayout>> PipelineLayout::create(std::shared_ptr<const Device> device,
                                                               const Plan& plan) {
  Draft draft(*device);
  if (auto added = draft.add_all(plan); !added) return added.error();
  std::vector<SetShape> shapes = draft.shapes(plan.host);
  if (auto fits = check_descriptor_limits(shapes, *device); !fits)
    return with_array_advice(fits.error(), plan);
  // Every device takes a set of this size, and only its driver can tell about a larger one.
  constexpr std::uint32_t guaranteed_descriptors = 1024;
  for (std::uint32_t set = 0; set < shapes.size(); ++set) {
    const SetShape& shape = shapes[set];
    if (shape.descriptor_count <= guaranteed_descriptors || shape.has_variable_count ||
        plan.host.sets.contains(set) || DescriptorSetLayout::support(*device, shape).supported)
      continue;
    return with_array_advice(fail(ErrorCode::limit_exceeded, "the driver takes no set ", set,
                                  " of ", shape.descriptor_count, " descriptors"),
                             plan);
  }

  auto layout = std::make_unique<PipelineLayout>(std::move(device));
  layout->push_range_ = draft.push_range;
  layout->push_block_size_ = draft.push_range.size;
  // No two ranges may have a stage in common, so one range serves the block and the index.
  if (const auto offset = plan.layout.first_draw_offset) {
    layout->push_range_.stageFlags |= stage_flags(plan.layout.schema.all().stages & mesh_stages);
    layout->push_range_.size = *offset + 4;
  }
  for (std::uint32_t set = 0; set < shapes.size(); ++set) {
    const auto hosts = plan.host.sets.find(set);
    const auto made = hosts != plan.host.sets.end()
                          ? hosts->second
                          : DescriptorSetLayout::create(layout->device_, std::move(shapes[set]),
                                                        text(plan.name, " set ", set));
    if (!made) return made.error();
    layout->sets_.push_back(*made);
    layout->set_handles_.push_back((*made)->handle());
  }
  if (auto made = layout->create_handle(plan); !made) return made.error();
  return layout;
}

PipelineLayout::~PipelineLayout() {
  if (handle_ != VK_NULL_HANDLE)
    device_->vkDestroyPipelineLayout(device_->handle, handle_, nullptr);
}

Result<void> PipelineLayout::create_handle(const Plan& plan) {
  push_ranges_ = plan.host.push_ranges;
  if (push_range_.size != 0) push_ranges_.push_back(push_range_);
  const VkPipelineLayoutCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
      .setLayoutCount = static_cast<std::uint32_t>(set_handles_.size()),
      .pSetLayouts = set_handles_.data(),
      .pushConstantRangeCount = static_cast<std::uint32_t>(push_ranges_.size()),
      .pPushConstantRanges = push_ranges_.data()};
  VkPipelineLayout made = VK_NULL_HANDLE;
  const VkResult result = device_->vkCreatePipelineLayout(device_->handle, &info, nullptr, &made);
  if (result != VK_SUCCESS) return device_->refusal("vkCreatePipelineLayout", result);
  handle_ = made;
  device_->name(VK_OBJECT_TYPE_PIPELINE_LAYOUT, handle_, plan.name);
  return {};
}

}  // namespace ferry::vk
