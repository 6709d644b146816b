#include "vulkan/placeholder_texture.hpp"

#include <bit>

#include "vulkan/device.hpp"

// Only this file calls these, and only on one driver, so they stay out of the table.
#define FERRY_CALL(name, ...) \
  reinterpret_cast<PFN_##name>(get_function_(device_, #name))(device_, __VA_ARGS__)

namespace ferry::vk {

Result<std::shared_ptr<const PlaceholderTexture>> PlaceholderTexture::create(const Device& device) {
  auto texture = std::make_shared<PlaceholderTexture>(device, device.handle);
  if (const VkResult result = texture->create_objects(); result != VK_SUCCESS) {
    return driver_error("creating a placeholder texture", result);
  }
  constexpr std::string_view name = "placeholder texture";
  device.name(VK_OBJECT_TYPE_IMAGE, texture->image_, name);
  device.name(VK_OBJECT_TYPE_DEVICE_MEMORY, texture->memory_, name);
  device.name(VK_OBJECT_TYPE_IMAGE_VIEW, texture->descriptor_.imageView, name);
  device.name(VK_OBJECT_TYPE_SAMPLER, texture->descriptor_.sampler, name);
  return std::shared_ptr<const PlaceholderTexture>(std::move(texture));
}

VkResult PlaceholderTexture::create_objects() {
  const VkImageCreateInfo image{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                .imageType = VK_IMAGE_TYPE_2D,
                                .format = VK_FORMAT_R8G8B8A8_UNORM,
                                .extent = {1, 1, 1},
                                .mipLevels = 1,
                                .arrayLayers = 1,
                                .samples = VK_SAMPLE_COUNT_1_BIT,
                                .usage = VK_IMAGE_USAGE_SAMPLED_BIT};
  VkResult result = FERRY_CALL(vkCreateImage, &image, nullptr, &image_);
  if (result != VK_SUCCESS) return result;

  VkMemoryRequirements needs{};
  FERRY_CALL(vkGetImageMemoryRequirements, image_, &needs);
  const VkMemoryAllocateInfo memory{
      .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
      .allocationSize = needs.size,
      .memoryTypeIndex = static_cast<std::uint32_t>(std::countr_zero(needs.memoryTypeBits))};
  result = FERRY_CALL(vkAllocateMemory, &memory, nullptr, &memory_);
  if (result != VK_SUCCESS) return result;
  result = FERRY_CALL(vkBindImageMemory, image_, memory_, 0);
  if (result != VK_SUCCESS) return result;

  const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                   .image = image_,
                                   .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                   .format = image.format,
                                   .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
  result = FERRY_CALL(vkCreateImageView, &view, nullptr, &descriptor_.imageView);
  if (result != VK_SUCCESS) return result;

  const VkSamplerCreateInfo sampler{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
  return FERRY_CALL(vkCreateSampler, &sampler, nullptr, &descriptor_.sampler);
}

PlaceholderTexture::~PlaceholderTexture() {
  FERRY_CALL(vkDestroySampler, descriptor_.sampler, nullptr);
  FERRY_CALL(vkDestroyImageView, descriptor_.imageView, nullptr);
  FERRY_CALL(vkDestroyImage, image_, nullptr);
  FERRY_CALL(vkFreeMemory, memory_, nullptr);
}

}  // namespace ferry::vk
