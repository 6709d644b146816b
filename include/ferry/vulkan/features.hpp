// What ferry would like of a device, before it exists, and what it got.
#pragma once

#include <ferry/error.hpp>

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <memory>

namespace ferry::vk {

/// The optional device features that ferry may use. It needs none of them.
struct Features {
  /// With both, a batch of different meshes is one indirect call instead of plain draws.
  bool multi_draw_indirect = false;
  bool draw_indirect_first_instance = false;
  /// The feature inlineUniformBlock, of Vulkan 1.3 or VK_EXT_inline_uniform_block: the inline
  /// route.
  bool inline_uniform_block = false;
  /// VK_KHR_push_descriptor: the push-descriptor route.
  bool push_descriptor = false;
  /// storageBuffer8BitAccess and storageBuffer16BitAccess: the batch route for uniform blocks with
  /// such members. DeviceRequest does not add them.
  bool storage_8_bit = false;
  bool storage_16_bit = false;
  /// Draws merge across materials with different textures. It stands for all of
  /// shaderSampledImageArrayDynamicIndexing, shaderSampledImageArrayNonUniformIndexing,
  /// runtimeDescriptorArray, and descriptorBinding{SampledImageUpdateAfterBind,
  /// UpdateUnusedWhilePending, PartiallyBound, VariableDescriptorCount}.
  bool descriptor_indexing = false;
  /// drawIndirectCount or VK_KHR_draw_indirect_count: a GpuDrawList costs the GPU only the draws
  /// that were written.
  bool draw_indirect_count = false;

  /// Those that a device made with `info` has.
  [[nodiscard]] static Features of(const VkDeviceCreateInfo& info);
};

/// The physical device that the host is about to create a device on.
struct PhysicalDeviceInfo {
  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
  PFN_vkGetInstanceProcAddr get_instance_proc_addr = nullptr;
  /// VkApplicationInfo::apiVersion of the instance.
  std::uint32_t api_version = VK_API_VERSION_1_1;
};

/// The host's VkDeviceCreateInfo, with what ferry would like and the device has added. It also
/// adds VK_KHR_portability_subset, which a device that has it requires.
///
///     auto request = DeviceRequest::extend({instance, gpu, vkGetInstanceProcAddr}, info);
///     vkCreateDevice(gpu, &request->create_info(), nullptr, &device);
///     // request->features() goes into Context::adopt().
class DeviceRequest {
 public:
  /// `info`, its arrays and the links of its pNext chain are left as they are, and must last until
  /// you have created the device. But a feature struct that the chain already has can't be chained
  /// twice, so ferry's flags are set in that very struct: it must not be a const object. Fails with
  /// invalid_argument on a null handle, and with unsupported or driver_failure if the device can't
  /// be asked.
  static Result<DeviceRequest> extend(const PhysicalDeviceInfo& device,
                                      const VkDeviceCreateInfo& info);

  /// Lives as long as this object or a copy of it.
  [[nodiscard]] const VkDeviceCreateInfo& create_info() const;
  /// Those of create_info(). It reads nothing of yours, which may be gone by then.
  [[nodiscard]] Features features() const;

 private:
  struct Storage;
  explicit DeviceRequest(std::shared_ptr<const Storage> storage) : storage_(std::move(storage)) {}

  std::shared_ptr<const Storage> storage_;
};

}  // namespace ferry::vk
