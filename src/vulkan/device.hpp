#pragma once

#include <ferry/plan/planner.hpp>
#include <ferry/vulkan/features.hpp>

#include "vulkan/driver_faults.hpp"
#include "vulkan/functions.hpp"
#include "vulkan/placeholder_texture.hpp"

namespace ferry::vk {

/// What ferry knows of the host's device. It never changes.
struct Device : Functions {
  VkDevice handle = VK_NULL_HANDLE;
  Features enabled;
  VkPhysicalDeviceLimits vk_limits{};
  Limits limits;
  DriverFaults faults;
  VkPhysicalDeviceMemoryProperties memory{};
  /// If not null, it goes into every sampler descriptor that the host left unbound.
  std::shared_ptr<const PlaceholderTexture> placeholder = {};

  static Result<Device> adopt(const DeviceInfo& info);
};

}  // namespace ferry::vk
