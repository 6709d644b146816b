#include "vulkan/layout.hpp"

#include <array>

#include "message.hpp"
#include "vulkan/chain.hpp"
#include "vulkan/set_contents.hpp"

namespace ferry::vk {

Result<std::shared_ptr<const Layout>> Layout::create(std::shared_ptr<const Device> device,
                                                     SetShape shape, std::string name) {
  auto layout = std::make_shared<Layout>(std::move(device), std::move(shape), std::move(name));
  if (auto made = layout->create_handle(); !made) return made.error();
  if (auto made = layout->create_template(); !made) return made.error();
  return std::shared_ptr<const Layout>(std::move(layout));
}

Result<std::shared_ptr<const Layout>> Layout::adopt(std::shared_ptr<const Device> device,
                                                    VkDescriptorSetLayout handle,
                                                    const VkDescriptorSetLayoutCreateInfo& info) {
  if (handle == VK_NULL_HANDLE)
    return fail(ErrorCode::invalid_argument, "adopt_layout() was given a null layout");
  const auto* flags = find_in_chain<VkDescriptorSetLayoutBindingFlagsCreateInfo>(
      info.pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
  std::vector<SetBinding> bindings;
  bool variable = false;
  for (std::uint32_t i = 0; i < info.bindingCount; ++i) {
    SetBinding binding{info.pBindings[i]};
    binding.layout.pImmutableSamplers = nullptr;
    if (binding.layout.descriptorCount == 0) continue;
    if (binding.layout.descriptorType == VK_DESCRIPTOR_TYPE_MUTABLE_VALVE) {
      return fail(ErrorCode::unsupported, "binding ", binding.layout.binding,
                  " is a mutable descriptor");
    }
    if (binding.is_inline() && binding.layout.descriptorCount % 4 != 0) {
      return fail(ErrorCode::invalid_argument, "inline binding ", binding.layout.binding, " has ",
                  binding.layout.descriptorCount, " bytes, which is not a multiple of 4");
    }
    variable |=
        flags != nullptr && i < flags->bindingCount &&
        (flags->pBindingFlags[i] & VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT) != 0;
    bindings.push_back(binding);
  }
  SetShape shape(std::move(bindings), info.flags);
  shape.has_variable_count = variable;
  auto layout = std::make_shared<Layout>(std::move(device), std::move(shape), "the host's layout");
  layout->handle_ = handle;
  layout->is_hosts_ = true;
  return std::shared_ptr<const Layout>(std::move(layout));
}

Layout::~Layout() {
  if (template_ != VK_NULL_HANDLE)
    device_->vkDestroyDescriptorUpdateTemplate(device_->handle, template_, nullptr);
  if (handle_ != VK_NULL_HANDLE && !is_hosts_)
    device_->vkDestroyDescriptorSetLayout(device_->handle, handle_, nullptr);
}

VkResult Layout::allocate(VkDescriptorPool pool, std::span<VkDescriptorSet> sets,
                          std::optional<std::uint32_t> variable_count) const {
  const auto count = static_cast<std::uint32_t>(sets.size());
  std::array<VkDescriptorSetLayout, most_sets_per_call> layouts{};
  layouts.fill(handle_);
  std::array<std::uint32_t, most_sets_per_call> lengths{};
  if (shape_.has_variable_count)
    lengths.fill(variable_count.value_or(shape_.bindings.back().layout.descriptorCount));
  const VkDescriptorSetVariableDescriptorCountAllocateInfo variable{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO,
      .descriptorSetCount = count,
      .pDescriptorCounts = lengths.data()};
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .pNext = shape_.has_variable_count ? &variable : nullptr,
                                         .descriptorPool = pool,
                                         .descriptorSetCount = count,
                                         .pSetLayouts = layouts.data()};
  const Device& device = *device_;
  const VkResult result = device.vkAllocateDescriptorSets(device.handle, &info, sets.data());
  if (result != VK_SUCCESS) return result;
  for (VkDescriptorSet set : sets) device.name(VK_OBJECT_TYPE_DESCRIPTOR_SET, set, name_);
  return VK_SUCCESS;
}

Result<void> Layout::create_handle() {
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  bindings.reserve(shape_.bindings.size());
  for (const SetBinding& binding : shape_.bindings) bindings.push_back(binding.layout);
  if (device_->faults.misplaces_inline_after_gaps && shape_.inline_count != 0) {
    // A binding with no descriptors only reserves its number.
    for (std::uint32_t number = 0; number < shape_.bindings.back().layout.binding; ++number) {
      if (!shape_.locate(0, number)) bindings.push_back({.binding = number});
    }
  }
  // Of ferry's own layouts, only a bindless array's varies in length, and it has no other binding.
  const VkDescriptorBindingFlags bindless = VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT |
                                            VK_DESCRIPTOR_BINDING_UPDATE_UNUSED_WHILE_PENDING_BIT |
                                            VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT |
                                            VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT;
  const VkDescriptorSetLayoutBindingFlagsCreateInfo flags{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO,
      .bindingCount = 1,
      .pBindingFlags = &bindless};
  const VkDescriptorSetLayoutCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
      .pNext = shape_.has_variable_count ? &flags : nullptr,
      .flags = shape_.flags,
      .bindingCount = static_cast<std::uint32_t>(bindings.size()),
      .pBindings = bindings.data()};
  VkDescriptorSetLayout made = VK_NULL_HANDLE;
  const VkResult result =
      device_->vkCreateDescriptorSetLayout(device_->handle, &info, nullptr, &made);
  if (result != VK_SUCCESS) return device_->refusal("vkCreateDescriptorSetLayout", result);
  handle_ = made;
  device_->name(VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, handle_, name_);
  return {};
}

Result<void> Layout::create_template() {
  const auto entries = SetContents::template_entries(*this);
  if (entries.empty() || shape_.is_pushed() || shape_.has_variable_count) return {};
  const VkDescriptorUpdateTemplateCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO,
      .descriptorUpdateEntryCount = static_cast<std::uint32_t>(entries.size()),
      .pDescriptorUpdateEntries = entries.data(),
      .templateType = VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_DESCRIPTOR_SET,
      .descriptorSetLayout = handle_};
  VkDescriptorUpdateTemplate made = VK_NULL_HANDLE;
  const VkResult result =
      device_->vkCreateDescriptorUpdateTemplate(device_->handle, &info, nullptr, &made);
  if (result != VK_SUCCESS) return device_->refusal("vkCreateDescriptorUpdateTemplate", result);
  template_ = made;
  device_->name(VK_OBJECT_TYPE_DESCRIPTOR_UPDATE_TEMPLATE, template_, name_);
  return {};
}

}  // namespace ferry::vk
