#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "gpu/device.hpp"

namespace ferry::tool::gpu {

struct ImageOptions {
  VkExtent2D extent{};
  VkFormat format = VK_FORMAT_UNDEFINED;
  VkImageUsageFlags usage = 0;
  VkImageAspectFlags aspect = VK_IMAGE_ASPECT_COLOR_BIT;
  std::uint32_t levels = 1;
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
};

/// A 2D image with an allocation of its own and a view of all its levels.
class Image {
 public:
  Image() = default;
  /// Throws if the device can't make an image of this size, format and sample count.
  Image(const Device& device, const ImageOptions& options);

  [[nodiscard]] VkImage handle() const { return image_.get(); }
  [[nodiscard]] VkImageView view() const { return view_.get(); }

 private:
  Device::Allocation allocation_;
  Owned<VkImage> image_;
  Owned<VkImageView> view_;
};

/// For `count` colour levels from `level`, after all earlier commands and before all later ones.
void change_layout(VkCommandBuffer cmd, VkImage image, std::uint32_t level, std::uint32_t count,
                   VkImageLayout from, VkImageLayout to);

enum class Mipmaps { none, generate };

/// A sampled image in VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, ready for any later submit.
/// `texels` are tightly packed rows, top first. Mipmaps need a format that blits with filtering.
Image make_texture(const Device& device, VkExtent2D extent, VkFormat format,
                   std::span<const std::byte> texels, Mipmaps mipmaps = Mipmaps::generate);

struct SamplerOptions {
  VkFilter mag_filter = VK_FILTER_LINEAR;
  VkFilter min_filter = VK_FILTER_LINEAR;
  VkSamplerMipmapMode mipmap_mode = VK_SAMPLER_MIPMAP_MODE_LINEAR;
  bool mipmaps = true;  ///< False samples the first level alone.
  VkSamplerAddressMode wrap_u = VK_SAMPLER_ADDRESS_MODE_REPEAT;
  VkSamplerAddressMode wrap_v = VK_SAMPLER_ADDRESS_MODE_REPEAT;  ///< The border is white.
  float anisotropy = 1;                                          ///< Cut to what the device has.
  bool compare = false;  ///< For shadow maps: passes if the reference is less or equal.
};

Owned<VkSampler> make_sampler(const Device& device, const SamplerOptions& options = {});

}  // namespace ferry::tool::gpu
