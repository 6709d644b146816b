#pragma once

#include <memory>

#include "vulkan/functions.hpp"

namespace ferry::vk {

struct Device;

/// A texture that no shader reads. Vulkan lets a descriptor stay unwritten while no pipeline uses
/// it, but see DriverFaults::needs_every_sampler.
class PlaceholderTexture {
 public:
  static Result<std::shared_ptr<const PlaceholderTexture>> create(const Device& device);

  PlaceholderTexture(const Functions& functions, VkDevice device)
      : get_function_(functions.vkGetDeviceProcAddr), device_(device) {}
  PlaceholderTexture(const PlaceholderTexture&) = delete;
  PlaceholderTexture& operator=(const PlaceholderTexture&) = delete;
  ~PlaceholderTexture();

  [[nodiscard]] const VkDescriptorImageInfo& descriptor() const { return descriptor_; }

 private:
  Result<void> create_objects();

  PFN_vkGetDeviceProcAddr get_function_;
  VkDevice device_;
  VkImage image_ = VK_NULL_HANDLE;
  VkDeviceMemory memory_ = VK_NULL_HANDLE;
  VkDescriptorImageInfo descriptor_{.imageLayout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
};

}  // namespace ferry::vk
