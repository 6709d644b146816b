#pragma once

#include <vulkan/vulkan_core.h>

namespace ferry::vk {

/// The optional device features that ferry may use. It needs none: without these two, a batch of
/// different meshes is recorded as plain draws instead of one indirect call.
struct Features {
  bool multi_draw_indirect = false;
  bool draw_indirect_first_instance = false;

  /// Those that `enabled` has.
  [[nodiscard]] static Features of(const VkPhysicalDeviceFeatures& enabled);
  /// Those that a device made with `info` has, through pEnabledFeatures or its pNext chain.
  [[nodiscard]] static Features of(const VkDeviceCreateInfo& info);
};

/// Before the device exists: turns on in `enabled` what ferry would like and `supported` has.
void request_features(const VkPhysicalDeviceFeatures& supported, VkPhysicalDeviceFeatures& enabled);

}  // namespace ferry::vk
