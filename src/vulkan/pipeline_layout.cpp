#include "vulkan/pipeline_layout.hpp"

#include <algorithm>

#include "align.hpp"
#include "message.hpp"
#include "vulkan/descriptor_limits.hpp"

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
    case ResourceKind::push_block:
    case ResourceKind::acceleration_structure:
      break;
  }
  return std::nullopt;
}

bool is_dynamic(const SetBinding& binding) {
  return binding.layout.descriptorType == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC ||
         binding.layout.descriptorType == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

}  // namespace

Result<std::unique_ptr<PipelineLayout>> PipelineLayout::create(
    std::shared_ptr<const Device> device, const Schema& schema, std::span<const BlockRoute> routes,
    const std::optional<RecordLayout>& record) {
  std::unique_ptr<PipelineLayout> layout(new PipelineLayout(std::move(device)));
  StageMask record_stages = 0;
  for (std::uint32_t i = 0; i < schema.resources().size(); ++i) {
    const Resource& resource = schema.resources()[i];
    const auto block = schema.block_of(i);
    const auto route = block ? std::optional(routes[*block].route) : std::nullopt;
    if (route == Route::batch) {
      record_stages |= resource.used_in;
    } else if (auto added = layout->add(resource, route); !added) {
      return within(added.error(), to_string(resource));
    }
  }
  if (record && record_stages != 0) {
    const SetBinding records{.layout = {.descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                        .descriptorCount = 1,
                                        .stageFlags = stage_flags(record_stages)},
                             .page_range = record->stride};
    if (auto added = layout->add(record->slot, records); !added) {
      return within(added.error(), "the per-draw records");
    }
  }
  if (auto fits = check_descriptor_limits(layout->sets_, layout->device_->vk_limits); !fits) {
    return fits.error();
  }
  layout->number_descriptors();
  if (auto made = layout->create_handles(); !made) return made.error();
  return layout;
}

PipelineLayout::~PipelineLayout() {
  if (handle_ != VK_NULL_HANDLE)
    device_->vkDestroyPipelineLayout(device_->handle, handle_, nullptr);
  for (VkDescriptorSetLayout set : set_layouts_) {
    device_->vkDestroyDescriptorSetLayout(device_->handle, set, nullptr);
  }
}

/// `route` is absent for what the host binds.
Result<void> PipelineLayout::add(const Resource& resource, std::optional<Route> route) {
  const VkShaderStageFlags stages = stage_flags(resource.declared_in);
  if (route == Route::push) {
    push_range_ = {.stageFlags = stages, .size = align_up(resource.block->size(), 4)};
    return {};
  }
  const auto type = descriptor_type(resource.kind, route == Route::dynamic);
  if (type && resource.count != 0) {
    return add(resource.slot, {.layout = {.descriptorType = *type,
                                          .descriptorCount = resource.count,
                                          .stageFlags = stages},
                               .page_range = route ? std::max(resource.block->size(), 1U) : 0});
  }
  if (resource.used_in == 0) return {};
  if (resource.kind == ResourceKind::push_block) {
    return fail(ErrorCode::missing_value,
                "nothing would fill it; declare it with per_frame(), per_material() or per_draw()");
  }
  return fail(ErrorCode::unsupported, "ferry can't bind ",
              type ? "a descriptor array of unknown length" : "an acceleration structure");
}

Result<void> PipelineLayout::add(Slot slot, const SetBinding& binding) {
  if (slot.set >= device_->limits.max_sets) {
    return fail(ErrorCode::limit_exceeded, "the device has only ", device_->limits.max_sets,
                " descriptor sets");
  }
  sets_.resize(std::max<std::size_t>(sets_.size(), slot.set + 1));
  sets_[slot.set].bindings.push_back(binding);
  sets_[slot.set].bindings.back().layout.binding = slot.binding;
  return {};
}

void PipelineLayout::number_descriptors() {
  for (SetShape& set : sets_) {
    std::ranges::sort(set.bindings, {}, [](const SetBinding& b) { return b.layout.binding; });
    for (SetBinding& binding : set.bindings) {
      binding.first_descriptor = set.descriptor_count;
      set.descriptor_count += binding.layout.descriptorCount;
      if (is_dynamic(binding)) ++set.dynamic_count;
      if (binding.page_range == 0) set.has_host_objects = true;
    }
  }
}

Result<void> PipelineLayout::create_handles() {
  for (const SetShape& set : sets_) {
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    for (const SetBinding& binding : set.bindings) bindings.push_back(binding.layout);
    const VkDescriptorSetLayoutCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = static_cast<std::uint32_t>(bindings.size()),
        .pBindings = bindings.data()};
    VkDescriptorSetLayout made = VK_NULL_HANDLE;
    const VkResult result =
        device_->vkCreateDescriptorSetLayout(device_->handle, &info, nullptr, &made);
    if (result != VK_SUCCESS) return driver_error("vkCreateDescriptorSetLayout", result);
    set_layouts_.push_back(made);
  }
  const VkPipelineLayoutCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
      .setLayoutCount = static_cast<std::uint32_t>(set_layouts_.size()),
      .pSetLayouts = set_layouts_.data(),
      .pushConstantRangeCount = push_range_.size != 0 ? 1U : 0U,
      .pPushConstantRanges = &push_range_};
  VkPipelineLayout made = VK_NULL_HANDLE;
  const VkResult result = device_->vkCreatePipelineLayout(device_->handle, &info, nullptr, &made);
  if (result != VK_SUCCESS) return driver_error("vkCreatePipelineLayout", result);
  handle_ = made;
  return {};
}

std::optional<Location> PipelineLayout::locate(Slot slot) const {
  if (slot.set >= sets_.size()) return std::nullopt;
  // Dynamic offsets go in the order of binding numbers, whatever the order of declaration.
  std::uint32_t dynamic_before = 0;
  for (const SetBinding& binding : sets_[slot.set].bindings) {
    if (binding.layout.binding == slot.binding) {
      return Location{slot.set, binding.first_descriptor,
                      is_dynamic(binding) ? std::optional(dynamic_before) : std::nullopt};
    }
    if (is_dynamic(binding)) ++dynamic_before;
  }
  return std::nullopt;
}

}  // namespace ferry::vk
