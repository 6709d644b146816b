#include "gpu/image.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <string>

#include "gpu/buffer.hpp"
#include "gpu/commands.hpp"

namespace ferry::tool::gpu {
namespace {

std::string to_string(std::uint32_t width, std::uint32_t height) {
  return std::to_string(width) + "x" + std::to_string(height);
}

void require_support(const Device& device, const ImageOptions& options) {
  VkImageFormatProperties most;
  check(
      vkGetPhysicalDeviceImageFormatProperties(device.physical(), options.format, VK_IMAGE_TYPE_2D,
                                               VK_IMAGE_TILING_OPTIMAL, options.usage, 0, &most),
      "vkGetPhysicalDeviceImageFormatProperties");
  const auto [width, height] = options.extent;
  if (width == 0 || height == 0 || width > most.maxExtent.width || height > most.maxExtent.height) {
    throw std::runtime_error("an image of " + to_string(width, height) +
                             " is outside the device's range of 1x1 to " +
                             to_string(most.maxExtent.width, most.maxExtent.height));
  }
  if ((most.sampleCounts & static_cast<VkSampleCountFlags>(options.samples)) == 0) {
    throw std::runtime_error("the device has no images with " + std::to_string(options.samples) +
                             " samples in VkFormat " + std::to_string(options.format));
  }
}

/// Fills `level` from the one above it.
void shrink_into(VkCommandBuffer cmd, VkImage image, VkExtent2D extent, std::uint32_t level) {
  const auto corner = [&](std::uint32_t of) {
    return VkOffset3D{static_cast<std::int32_t>(std::max(extent.width >> of, 1U)),
                      static_cast<std::int32_t>(std::max(extent.height >> of, 1U)), 1};
  };
  const VkImageBlit blit{.srcSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level - 1, 0, 1},
                         .srcOffsets = {{}, corner(level - 1)},
                         .dstSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1},
                         .dstOffsets = {{}, corner(level)}};
  vkCmdBlitImage(cmd, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, image,
                 VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &blit, VK_FILTER_LINEAR);
}

}  // namespace

void change_layout(VkCommandBuffer cmd, VkImage image, std::uint32_t level, std::uint32_t count,
                   VkImageLayout from, VkImageLayout to) {
  const VkImageMemoryBarrier barrier{
      .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
      .oldLayout = from,
      .newLayout = to,
      .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .image = image,
      .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, level, count, 0, 1}};
  vkCmdPipelineBarrier(cmd, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       0, 0, nullptr, 0, nullptr, 1, &barrier);
}

Image::Image(const Device& device, const ImageOptions& options) {
  require_support(device, options);
  const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = options.format,
                               .extent = {options.extent.width, options.extent.height, 1},
                               .mipLevels = options.levels,
                               .arrayLayers = 1,
                               .samples = options.samples,
                               .usage = options.usage};
  image_ = FERRY_GPU_CREATE(Image, device.handle(), info);
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device.handle(), handle(), &needs);
  allocation_ = device.allocate(needs, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  check(vkBindImageMemory(device.handle(), handle(), allocation_.memory.get(), 0),
        "vkBindImageMemory");
  const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                   .image = handle(),
                                   .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                   .format = options.format,
                                   .subresourceRange = {options.aspect, 0, options.levels, 0, 1}};
  view_ = FERRY_GPU_CREATE(ImageView, device.handle(), view);
}

Image make_texture(const Device& device, VkExtent2D extent, VkFormat format,
                   std::span<const std::byte> texels, Mipmaps mipmaps) {
  const std::uint32_t longest = std::max(extent.width, extent.height);
  const auto levels =
      mipmaps == Mipmaps::generate ? static_cast<std::uint32_t>(std::bit_width(longest)) : 1U;
  Image texture(device, {.extent = extent,
                         .format = format,
                         .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                  VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                         .levels = levels});
  const Buffer staging = Buffer::host_copy(device, texels, VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
  submit_and_wait(device, [&](VkCommandBuffer cmd) {
    constexpr auto written = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    constexpr auto read = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    VkImage image = texture.handle();
    change_layout(cmd, image, 0, levels, VK_IMAGE_LAYOUT_UNDEFINED, written);
    const VkBufferImageCopy region{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                   .imageExtent = {extent.width, extent.height, 1}};
    vkCmdCopyBufferToImage(cmd, staging.handle(), image, written, 1, &region);
    for (std::uint32_t level = 0; level < levels; ++level) {
      if (level > 0) shrink_into(cmd, image, extent, level);
      change_layout(cmd, image, level, 1, written, read);
    }
    change_layout(cmd, image, 0, levels, read, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
  });
  return texture;
}

Owned<VkSampler> make_sampler(const Device& device, const SamplerOptions& options) {
  const bool anisotropic = options.anisotropy > 1 && device.features().samplerAnisotropy == VK_TRUE;
  const VkSamplerCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
      .magFilter = options.mag_filter,
      .minFilter = options.min_filter,
      .mipmapMode = options.mipmaps ? options.mipmap_mode : VK_SAMPLER_MIPMAP_MODE_NEAREST,
      .addressModeU = options.wrap_u,
      .addressModeV = options.wrap_v,
      .anisotropyEnable = anisotropic ? VK_TRUE : VK_FALSE,
      .maxAnisotropy = std::min(options.anisotropy, device.limits().maxSamplerAnisotropy),
      .compareEnable = options.compare ? VK_TRUE : VK_FALSE,
      .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL,
      // 0.25 keeps to the first level, yet still tells minification from magnification.
      .maxLod = options.mipmaps ? VK_LOD_CLAMP_NONE : 0.25F,
      .borderColor = VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE};
  return FERRY_GPU_CREATE(Sampler, device.handle(), info);
}

}  // namespace ferry::tool::gpu
