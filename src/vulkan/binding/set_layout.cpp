#include "vulkan/binding/set_layout.hpp"

#include <array>

#include "message.hpp"
#include "resources/descriptor.hpp"
#include "vulkan/device/chain.hpp"

namespace ferry::vk {
namespace {

/// The create info of one of ferry's own set layouts, with the arrays that it points at.
class SetLayoutInfo {
 public:
  explicit SetLayoutInfo(const SetShape& shape) {
    // Some drivers take a binding's number for its index: RADV and Turnip when they look for a
    // variable count, and lavapipe when it places an inline block. Empty bindings in the gaps make
    // the two equal.
    const bool fills_gaps = shape.has_variable_count || shape.inline_count != 0;
    for (const SetBinding& binding : shape.bindings) {
      while (fills_gaps && bindings_.size() < binding.layout.binding)
        bindings_.push_back({.binding = static_cast<std::uint32_t>(bindings_.size())});
      bindings_.push_back(binding.layout);
    }
    info_.flags = shape.flags;
    info_.bindingCount = static_cast<std::uint32_t>(bindings_.size());
    info_.pBindings = bindings_.data();
    if (!shape.has_variable_count) return;

    // Of ferry's own layouts, only a bindless array's varies in length.
    flags_.resize(bindings_.size());
    flags_.back() = VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT |
                    VK_DESCRIPTOR_BINDING_UPDATE_UNUSED_WHILE_PENDING_BIT |
                    VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT |
                    VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT;
    flags_info_.bindingCount = info_.bindingCount;
    flags_info_.pBindingFlags = flags_.data();
    info_.pNext = &flags_info_;
  }
  SetLayoutInfo(const SetLayoutInfo&) = delete;
  SetLayoutInfo& operator=(const SetLayoutInfo&) = delete;

  [[nodiscard]] const VkDescriptorSetLayoutCreateInfo* get() const { return &info_; }

 private:
  std::vector<VkDescriptorSetLayoutBinding> bindings_;
  std::vector<VkDescriptorBindingFlags> flags_;
  VkDescriptorSetLayoutBindingFlagsCreateInfo flags_info_{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO};
  VkDescriptorSetLayoutCreateInfo info_{.sType =
                                            VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO};
};

}  // namespace

DescriptorSetLayout::Support DescriptorSetLayout::support(const Device& device,
                                                          const SetShape& shape) {
  VkDescriptorSetVariableDescriptorCountLayoutSupport variable{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_LAYOUT_SUPPORT};
  VkDescriptorSetLayoutSupport answer{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_SUPPORT,
                                      .pNext = shape.has_variable_count ? &variable : nullptr};
  device.vkGetDescriptorSetLayoutSupport(device.handle, SetLayoutInfo(shape).get(), &answer);
  return {answer.supported == VK_TRUE, variable.maxVariableDescriptorCount};
}

Result<std::shared_ptr<const DescriptorSetLayout>> DescriptorSetLayout::create(
    std::shared_ptr<const Device> device, SetShape shape, std::string name) {
  auto layout =
      std::make_shared<DescriptorSetLayout>(std::move(device), std::move(shape), std::move(name));
  if (auto made = layout->create_handle(); !made) return made.error();
  if (auto made = layout->create_template(); !made) return made.error();
  return std::shared_ptr<const DescriptorSetLayout>(std::move(layout));
}

Result<std::shared_ptr<const DescriptorSetLayout>> DescriptorSetLayout::adopt(
    std::shared_ptr<const Device> device, VkDescriptorSetLayout handle,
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
  auto layout = std::make_shared<DescriptorSetLayout>(std::move(device), std::move(shape),
                                                      "the host's layout");
  layout->handle_ = handle;
  layout->is_hosts_ = true;
  return std::shared_ptr<const DescriptorSetLayout>(std::move(layout));
}

DescriptorSetLayout::~DescriptorSetLayout() {
  if (template_ != VK_NULL_HANDLE)
    device_->vkDestroyDescriptorUpdateTemplate(device_->handle, template_, nullptr);
  if (handle_ != VK_NULL_HANDLE && !is_hosts_)
    device_->vkDestroyDescriptorSetLayout(device_->handle, handle_, nullptr);
}

VkResult DescriptorSetLayout::allocate(VkDescriptorPool pool, std::span<VkDescriptorSet> sets,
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

Result<void> DescriptorSetLayout::create_handle() {
  VkDescriptorSetLayout made = VK_NULL_HANDLE;
  const VkResult result = device_->vkCreateDescriptorSetLayout(
      device_->handle, SetLayoutInfo(shape_).get(), nullptr, &made);
  if (result != VK_SUCCESS) return device_->refusal("vkCreateDescriptorSetLayout", result);
  handle_ = made;
  device_->name(VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, handle_, name_);
  return {};
}

Result<void> DescriptorSetLayout::create_template() {
  std::vector<VkDescriptorUpdateTemplateEntry> entries;
  for (const SetBinding& binding : shape_.bindings) {
    if (binding.filler == Filler::nobody) continue;
    // An inline block's count is its bytes, and its stride is ignored.
    const std::size_t offset = binding.is_inline()
                                   ? shape_.descriptor_count * sizeof(Descriptor) + binding.first
                                   : binding.first * sizeof(Descriptor);
    entries.push_back({binding.layout.binding, 0, binding.layout.descriptorCount,
                       binding.layout.descriptorType, offset, sizeof(Descriptor)});
  }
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
