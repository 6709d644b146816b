#include "vulkan/device/placeholder_texture.hpp"

#include <bit>

// Only this file calls these, and only on one driver, so they stay out of the table.
#define FERRY_FUNCTION(name) reinterpret_cast<PFN_##name>(get_function_(device_, #name))
#define FERRY_CALL(name, ...) FERRY_FUNCTION(name)(device_, __VA_ARGS__)
#define FERRY_CREATE(name, info, handle) make(#name, FERRY_FUNCTION(name), device_, info, handle)

namespace ferry::vk {
namespace {

template <class Function, class Info, class Handle>
Result<void> make(std::string_view name, Function function, VkDevice device, const Info& info,
                  Handle& handle) {
  Handle made = VK_NULL_HANDLE;  // a call that fails leaves it undefined
  if (const VkResult result = function(device, &info, nullptr, &made); result != VK_SUCCESS)
    return driver_error(name, result);
  handle = made;
  return {};
}

}  // namespace

Result<std::shared_ptr<const PlaceholderTexture>> PlaceholderTexture::create(
    const Functions& functions, VkDevice device) {
  auto texture = std::make_shared<PlaceholderTexture>(functions, device);
  if (auto made = texture->create_objects(); !made) return made.error();
  return std::shared_ptr<const PlaceholderTexture>(std::move(texture));
}

Result<void> PlaceholderTexture::create_objects() {
  const VkImageCreateInfo image{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                .imageType = VK_IMAGE_TYPE_2D,
                                .format = VK_FORMAT_R8G8B8A8_UNORM,
                                .extent = {1, 1, 1},
                                .mipLevels = 1,
                                .arrayLayers = 1,
                                .samples = VK_SAMPLE_COUNT_1_BIT,
                                .usage = VK_IMAGE_USAGE_SAMPLED_BIT};
  if (auto made = FERRY_CREATE(vkCreateImage, image, image_); !made) return made;

  VkMemoryRequirements needs{};
  FERRY_CALL(vkGetImageMemoryRequirements, image_, &needs);
  const VkMemoryAllocateInfo memory{
      .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
      .allocationSize = needs.size,
      .memoryTypeIndex = static_cast<std::uint32_t>(std::countr_zero(needs.memoryTypeBits))};
  if (auto made = FERRY_CREATE(vkAllocateMemory, memory, memory_); !made) return made;
  if (const VkResult result = FERRY_CALL(vkBindImageMemory, image_, memory_, 0);
      result != VK_SUCCESS) {
    return driver_error("vkBindImageMemory", result);
  }

  const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                   .image = image_,
                                   .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                   .format = image.format,
                                   .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
  if (auto made = FERRY_CREATE(vkCreateImageView, view, descriptor_.imageView); !made) return made;

  const VkSamplerCreateInfo sampler{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
  return FERRY_CREATE(vkCreateSampler, sampler, descriptor_.sampler);
}

PlaceholderTexture::~PlaceholderTexture() {
  FERRY_CALL(vkDestroySampler, descriptor_.sampler, nullptr);
  FERRY_CALL(vkDestroyImageView, descriptor_.imageView, nullptr);
  FERRY_CALL(vkDestroyImage, image_, nullptr);
  FERRY_CALL(vkFreeMemory, memory_, nullptr);
}

}  // namespace ferry::vk
