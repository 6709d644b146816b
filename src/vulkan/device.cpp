#include "vulkan/device.hpp"

#include <ferry/vulkan/context.hpp>

#include <algorithm>

#include "message.hpp"

namespace ferry::vk {
namespace {

Limits planner_limits(const VkPhysicalDeviceLimits& device) {
  // Built-in variables such as the position and clip distances count against the same limits.
  constexpr std::uint32_t built_in_locations = 2;
  const std::uint32_t components =
      std::min(device.maxVertexOutputComponents, device.maxFragmentInputComponents);
  return {
      .uniform = {.alignment = static_cast<std::uint32_t>(device.minUniformBufferOffsetAlignment),
                  .max_range = device.maxUniformBufferRange,
                  .max_dynamic = device.maxDescriptorSetUniformBuffersDynamic,
                  .max_per_stage = device.maxPerStageDescriptorUniformBuffers},
      .storage = {.alignment = static_cast<std::uint32_t>(device.minStorageBufferOffsetAlignment),
                  .max_range = device.maxStorageBufferRange,
                  .max_dynamic = device.maxDescriptorSetStorageBuffersDynamic,
                  .max_per_stage = device.maxPerStageDescriptorStorageBuffers},
      .max_push_bytes = device.maxPushConstantsSize,
      .max_sets = device.maxBoundDescriptorSets,
      .varying_locations = components / 4 - built_in_locations,
  };
}

}  // namespace

Result<Device> Device::adopt(const DeviceInfo& info) {
  for (const auto& [given, name] :
       {std::pair(info.instance != nullptr, "instance"),
        {info.physical_device != nullptr, "physical_device"},
        {info.device != nullptr, "device"},
        {info.get_instance_proc_addr != nullptr, "get_instance_proc_addr"}}) {
    if (!given) return fail(ErrorCode::invalid_argument, "DeviceInfo::", name, " is null");
  }
  const auto functions = Functions::load(info);
  if (!functions) return functions.error();

  VkPhysicalDeviceProperties properties{};
  functions->vkGetPhysicalDeviceProperties(info.physical_device, &properties);
  if (properties.apiVersion < VK_API_VERSION_1_1) {
    return fail(ErrorCode::unsupported, properties.deviceName,
                " has only Vulkan 1.0, and ferry needs 1.1");
  }
  Device device{*functions,
                info.device,
                info.enabled,
                properties.limits,
                planner_limits(properties.limits),
                DriverFaults::of(properties)};
  device.vkGetPhysicalDeviceMemoryProperties(info.physical_device, &device.memory);
  if (device.faults.needs_every_sampler) {
    const auto placeholder = PlaceholderTexture::create(*functions, info.device);
    if (!placeholder) return placeholder.error();
    device.placeholder = *placeholder;
  }
  return device;
}

}  // namespace ferry::vk
