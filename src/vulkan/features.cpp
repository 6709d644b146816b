#include <ferry/vulkan/features.hpp>

namespace ferry::vk {

Features Features::of(const VkPhysicalDeviceFeatures& enabled) {
  return {.multi_draw_indirect = enabled.multiDrawIndirect == VK_TRUE,
          .draw_indirect_first_instance = enabled.drawIndirectFirstInstance == VK_TRUE};
}

Features Features::of(const VkDeviceCreateInfo& info) {
  for (const auto* link = static_cast<const VkBaseInStructure*>(info.pNext); link != nullptr;
       link = link->pNext) {
    if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2) {
      return of(reinterpret_cast<const VkPhysicalDeviceFeatures2*>(link)->features);
    }
  }
  return info.pEnabledFeatures != nullptr ? of(*info.pEnabledFeatures) : Features{};
}

void request_features(const VkPhysicalDeviceFeatures& supported,
                      VkPhysicalDeviceFeatures& enabled) {
  enabled.multiDrawIndirect |= supported.multiDrawIndirect;
  enabled.drawIndirectFirstInstance |= supported.drawIndirectFirstInstance;
}

}  // namespace ferry::vk
