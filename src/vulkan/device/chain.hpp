#pragma once

#include <vulkan/vulkan_core.h>

namespace ferry::vk {

/// The struct of that type in a pNext chain, or null.
template <class Struct>
const Struct* find_in_chain(const void* chain, VkStructureType type) {
  const auto* link = static_cast<const VkBaseInStructure*>(chain);
  while (link != nullptr && link->sType != type) link = link->pNext;
  return reinterpret_cast<const Struct*>(link);
}

}  // namespace ferry::vk
