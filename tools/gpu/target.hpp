#pragma once

#include <cstdint>
#include <vector>

#include "gpu/image.hpp"

namespace ferry::tool::gpu {

enum class Depth {
  none,
  test,     ///< Lives only during the pass.
  sampled,  ///< Ends in VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, as a shadow map.
};

struct TargetOptions {
  VkExtent2D extent{};
  VkFormat color = VK_FORMAT_R8G8B8A8_UNORM;  ///< VK_FORMAT_UNDEFINED for no colour.
  Depth depth = Depth::none;
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;  ///< Colour is resolved as the pass ends.
  /// A swap chain's image, to draw to in place of one of the target's own. It ends ready to
  /// present.
  VkImageView presented = VK_NULL_HANDLE;
};

/// A framebuffer and its render pass. Each pass is ordered after the commands before it
/// and before those after it, so frames in flight may share one target.
class Target {
 public:
  Target(const Device& device, const TargetOptions& options);

  /// Begins the pass and clears. For inline contents, it sets the viewport and scissor to the whole
  /// target.
  void begin(VkCommandBuffer cmd, VkClearColorValue clear = {}, float clear_depth = 1,
             VkSubpassContents contents = VK_SUBPASS_CONTENTS_INLINE) const;
  /// Begins a secondary command buffer for one submit inside the pass, and sets the same.
  void begin_secondary(VkCommandBuffer cmd) const;
  static void end(VkCommandBuffer cmd) { vkCmdEndRenderPass(cmd); }

  /// Waits for the last submitted pass and returns its colour: tightly packed rows, top first.
  /// `pixel_size` is the colour format's size in bytes.
  [[nodiscard]] std::vector<std::uint8_t> read_pixels(std::uint32_t pixel_size = 4) const;

  [[nodiscard]] const TargetOptions& options() const { return options_; }
  [[nodiscard]] VkRenderPass render_pass() const { return render_pass_.get(); }
  /// A pass leaves it in VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL.
  [[nodiscard]] VkImage color_image() const { return color_.handle(); }
  [[nodiscard]] VkImageView depth_view() const { return depth_.view(); }

 private:
  const Device& device_;
  TargetOptions options_;
  Image color_;
  Image multisampled_;
  Image depth_;
  Owned<VkRenderPass> render_pass_;
  Owned<VkFramebuffer> framebuffer_;
};

}  // namespace ferry::tool::gpu
