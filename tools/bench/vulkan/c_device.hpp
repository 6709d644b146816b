#pragma once

#include <ferry/vulkan/context.hpp>

#include <ferry/ferry.h>

namespace ferry::tool::bench {

/// The same device as the C API takes it.
inline FerryVkContextInfo c_info_of(const vk::DeviceInfo& device) {
  const vk::Features& has = device.enabled;
  const auto bit = [](bool is_enabled, FerryVkFeatures flag) { return is_enabled ? flag : 0; };
  return {device.instance,
          device.physical_device,
          device.device,
          device.get_instance_proc_addr,
          bit(has.multi_draw_indirect, FERRY_VK_MULTI_DRAW_INDIRECT) |
              bit(has.draw_indirect_first_instance, FERRY_VK_DRAW_INDIRECT_FIRST_INSTANCE) |
              bit(has.inline_uniform_block, FERRY_VK_INLINE_UNIFORM_BLOCK) |
              bit(has.push_descriptor, FERRY_VK_PUSH_DESCRIPTOR) |
              bit(has.storage_8_bit, FERRY_VK_STORAGE_8_BIT) |
              bit(has.storage_16_bit, FERRY_VK_STORAGE_16_BIT) |
              bit(has.descriptor_indexing, FERRY_VK_DESCRIPTOR_INDEXING) |
              bit(has.draw_indirect_count, FERRY_VK_DRAW_INDIRECT_COUNT),
          device.api_version};
}

}  // namespace ferry::tool::bench
