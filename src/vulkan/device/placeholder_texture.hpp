#pragma once

#include <memory>

#include "vulkan/device/functions.hpp"

namespace ferry::vk {

/// A texture that no shader reads. Vulkan lets a descriptor stay unwritten while no pipeline uses
/// it, but see DriverFaults::needs_every_sampler.
class PlaceholderTexture {
 public:
  static Result<std::shared_ptr<const PlaceholderTexture>> create(const Functions& functions,
                                                                  VkDevice device);

  PlaceholderTexture(const Functions& functions, VkDevice device)
      : get_function_(functions.vkGetDeviceProcAddr), device_(device) {}
  PlaceholderTexture(const PlaceholderTexture&) = delete;
  PlaceholderTexture& operator=(const PlaceholderTexture&) = delete;
  ~PlaceholderTexture();

  [[nodiscard]] const VkDescriptorImageInfo& descriptor() const { return descriptor_; }
  /// Calls `visit(VkObjectType, handle)` for each of its objects.
  void for_each_object(const auto& visit) const {
    visit(VK_OBJECT_TYPE_IMAGE, image_);
    visit(VK_OBJECT_TYPE_DEVICE_MEMORY, memory_);
    visit(VK_OBJECT_TYPE_IMAGE_VIEW, descriptor_.imageView);
    visit(VK_OBJECT_TYPE_SAMPLER, descriptor_.sampler);
  }

 private:
  Result<void> create_objects();

  PFN_vkGetDeviceProcAddr get_function_;
  VkDevice device_;
  VkImage image_ = VK_NULL_HANDLE;
  VkDeviceMemory memory_ = VK_NULL_HANDLE;
  VkDescriptorImageInfo descriptor_{.imageLayout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
};

}  // namespace ferry::vk
