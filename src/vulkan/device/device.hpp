#pragma once

#include <ferry/plan/planner.hpp>
#include <ferry/vulkan/features.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "resources/backend.hpp"
#include "vulkan/device/device_loss.hpp"
#include "vulkan/device/driver_faults.hpp"
#include "vulkan/device/functions.hpp"
#include "vulkan/device/placeholder_texture.hpp"

namespace ferry::vk {

/// What ferry knows of the host's device. Only `loss` ever changes.
struct Device : Functions {
  VkDevice handle = VK_NULL_HANDLE;
  Features enabled;
  VkPhysicalDeviceLimits vk_limits{};
  Limits limits;
  DriverFaults faults;
  VkPhysicalDeviceMemoryProperties memory{};
  /// If not null, it goes into every sampler descriptor that the host left unbound.
  std::shared_ptr<const PlaceholderTexture> placeholder = {};

  /// The names of the device and its driver.
  std::string product = {};
  /// Sampled images that a pipeline layout may have, with a bindless array among them.
  std::uint32_t max_bindless = 0;
  struct DescriptorLimit {
    std::uint32_t per_stage;
    std::uint32_t in_all;
  };
  /// Nothing unless VK_KHR_acceleration_structure is enabled.
  std::optional<DescriptorLimit> acceleration_structures = {};
  /// Whether the device has the task and the mesh stage, which shader objects must then unbind.
  bool has_mesh_stages = false;
  /// These are as in DeviceTraits.
  WorkgroupLimits task_groups = {};
  WorkgroupLimits mesh_groups = {};
  std::shared_ptr<DeviceLoss> loss = std::make_shared<DeviceLoss>();

  /// Of an offset at which a uniform or a storage descriptor may point, and a shader load vectors.
  [[nodiscard]] std::uint32_t buffer_alignment() const {
    return std::max({limits.uniform.alignment, limits.storage.alignment, 16U});
  }
  /// Whether one indirect call can draw several meshes, each with its own records.
  [[nodiscard]] bool merges_meshes() const {
    return enabled.multi_draw_indirect && enabled.draw_indirect_first_instance;
  }
  [[nodiscard]] std::uint32_t most_indirect_draws() const {
    return enabled.multi_draw_indirect && vk_limits.maxDrawIndirectCount > 1
               ? vk_limits.maxDrawIndirectCount
               : 1;
  }

  static Result<Device> adopt(const DeviceInfo& info);

  /// The driver_error() of a call on this device. It notes a loss.
  Error refusal(std::string_view call, VkResult result) const;

  /// Gives an object its debug-utils name, if the host enabled those.
  template <class Handle>
  void name(VkObjectType type, Handle object, std::string_view label) const {
    if (vkSetDebugUtilsObjectNameEXT != nullptr)
      set_name(type, reinterpret_cast<std::uint64_t>(object), label);
  }
  void set_name(VkObjectType type, std::uint64_t object, std::string_view label) const;

  /// The limits that matter to ferry, a line each.
  [[nodiscard]] std::vector<std::string> report() const;
};

}  // namespace ferry::vk
