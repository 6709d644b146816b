#include "vulkan/bindless_array.hpp"

#include <algorithm>

#include "message.hpp"
#include "vulkan/descriptor_limits.hpp"

namespace ferry::vk {
namespace {

/// The longest array that is worth having. Some drivers pay for its full length in every set.
std::uint32_t longest_useful_array(const DriverFaults& faults) {
  if (faults.reads_past_variable_counts) return 1U << 12;
  return faults.ignores_variable_counts ? 1U << 14 : 1U << 18;
}

/// Makes the layout and allocates a small set of it, as a material table does for its first row.
Result<void> try_bindless_set(const std::shared_ptr<const Device>& device, SetShape shape) {
  constexpr std::uint32_t first_descriptors = 64;
  if (!Layout::support(*device, shape).supported) {
    return fail(ErrorCode::unsupported,
                "vkGetDescriptorSetLayoutSupport says that the layout is not supported");
  }
  const auto layout = Layout::create(device, std::move(shape), "trial of a bindless array");
  if (!layout) return layout.error();

  const BindlessPoolInfo pool_info(**layout, first_descriptors);
  const VkDescriptorPoolCreateInfo info = pool_info.create_info();
  VkDescriptorPool pool = VK_NULL_HANDLE;
  VkResult result = device->vkCreateDescriptorPool(device->handle, &info, nullptr, &pool);
  if (result != VK_SUCCESS) return device->refusal("vkCreateDescriptorPool", result);
  VkDescriptorSet set = VK_NULL_HANDLE;
  result = (*layout)->allocate(pool, {&set, 1}, pool_info.length());
  device->vkDestroyDescriptorPool(device->handle, pool, nullptr);
  if (result != VK_SUCCESS) return device->refusal("vkAllocateDescriptorSets", result);
  return {};
}

}  // namespace

SetShape bindless_shape(const Interface& all, const TextureArray& array, std::uint32_t length) {
  StageMask stages = 0;
  VkDescriptorType type = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
  for (const Slot slot : array.textures) {
    const Resource& texture = *all.find(slot);
    stages |= texture.used_in;
    if (texture.kind != ResourceKind::sampled_image)
      type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  }
  SetShape shape({{.layout = {array.slot.binding, type, length, stage_flags(stages)}}},
                 VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT);
  shape.has_variable_count = true;
  return shape;
}

BindlessPoolInfo::BindlessPoolInfo(const Layout& layout, std::uint32_t descriptors) {
  const VkDescriptorSetLayoutBinding& array = layout.shape().bindings.front().layout;
  const bool needs_all = layout.device().faults.reads_past_variable_counts;
  size_ = {array.descriptorType, needs_all ? array.descriptorCount : descriptors};
}

VkDescriptorPoolCreateInfo BindlessPoolInfo::create_info() const {
  return {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
          .flags = VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT,
          .maxSets = 1,
          .poolSizeCount = 1,
          .pPoolSizes = &size_};
}

Result<std::uint32_t> find_bindless_length(const std::shared_ptr<const Device>& device,
                                           const Interface& all, const TextureArray& array,
                                           std::uint32_t least, std::uint64_t others) {
  const auto room = static_cast<std::uint32_t>(
      device->max_bindless - std::min<std::uint64_t>(others, device->max_bindless));
  std::uint32_t length = std::min(room, longest_useful_array(device->faults));
  // maxPerSetDescriptors is only what every set is guaranteed, so the driver is asked for more.
  if (const auto support = Layout::support(*device, bindless_shape(all, array, 1));
      support.supported && support.max_variable_count != 0) {
    length = std::min(length, support.max_variable_count);
  }
  if (length < least) {
    return fail(ErrorCode::limit_exceeded, "the device has room for only ", length,
                " more descriptors");
  }
  for (;; length = std::max(length / 2, least)) {
    const auto tried = try_bindless_set(device, bindless_shape(all, array, length));
    if (tried) return length;
    if (length == least) return within(tried.error(), "the driver refuses a bindless array");
  }
}

}  // namespace ferry::vk
