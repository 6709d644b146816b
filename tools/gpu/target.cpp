#include "gpu/target.hpp"

#include <array>
#include <cstring>

#include "gpu/buffer.hpp"
#include "gpu/commands.hpp"

namespace ferry::tool::gpu {
namespace {

/// The attachments of a render pass, in the order in which they were added.
struct Attachments {
  std::vector<VkAttachmentDescription> descriptions;
  std::vector<VkImageView> views;
  VkAttachmentReference color{VK_ATTACHMENT_UNUSED};
  VkAttachmentReference resolve{VK_ATTACHMENT_UNUSED};
  VkAttachmentReference depth{VK_ATTACHMENT_UNUSED};

  /// An image that the pass leaves in the layout that it draws in is not stored.
  VkAttachmentReference add(VkImageView view, const ImageOptions& options, VkImageLayout during,
                            VkImageLayout after,
                            VkAttachmentLoadOp load = VK_ATTACHMENT_LOAD_OP_CLEAR) {
    descriptions.push_back({.format = options.format,
                            .samples = options.samples,
                            .loadOp = load,
                            .storeOp = during == after ? VK_ATTACHMENT_STORE_OP_DONT_CARE
                                                       : VK_ATTACHMENT_STORE_OP_STORE,
                            .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                            .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                            .finalLayout = after});
    views.push_back(view);
    return {static_cast<std::uint32_t>(views.size() - 1), during};
  }
};

ImageOptions depth_options(const Device& device, const TargetOptions& target) {
  VkFormatProperties precise;
  vkGetPhysicalDeviceFormatProperties(device.physical(), VK_FORMAT_D32_SFLOAT, &precise);
  const bool has_precise =
      (precise.optimalTilingFeatures & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT) != 0;
  VkImageUsageFlags usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
  if (target.depth == Depth::sampled) usage |= VK_IMAGE_USAGE_SAMPLED_BIT;
  return {.extent = target.extent,
          .format = has_precise ? VK_FORMAT_D32_SFLOAT : VK_FORMAT_D16_UNORM,
          .usage = usage,
          .aspect = VK_IMAGE_ASPECT_DEPTH_BIT,
          .samples = target.samples};
}

Owned<VkRenderPass> make_render_pass(const Device& device, const Attachments& attachments) {
  const VkSubpassDescription subpass{
      .colorAttachmentCount = attachments.color.attachment == VK_ATTACHMENT_UNUSED ? 0U : 1U,
      .pColorAttachments = &attachments.color,
      .pResolveAttachments = &attachments.resolve,
      .pDepthStencilAttachment = &attachments.depth};
  constexpr VkPipelineStageFlags inside = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT;
  constexpr VkPipelineStageFlags outside = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  constexpr VkAccessFlags writes = VK_ACCESS_MEMORY_WRITE_BIT;
  constexpr VkAccessFlags any = VK_ACCESS_MEMORY_READ_BIT | writes;
  const std::array dependencies{
      VkSubpassDependency{VK_SUBPASS_EXTERNAL, 0, outside, inside, writes, any},
      VkSubpassDependency{0, VK_SUBPASS_EXTERNAL, inside, outside, writes, any}};
  const VkRenderPassCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
      .attachmentCount = static_cast<std::uint32_t>(attachments.descriptions.size()),
      .pAttachments = attachments.descriptions.data(),
      .subpassCount = 1,
      .pSubpasses = &subpass,
      .dependencyCount = static_cast<std::uint32_t>(dependencies.size()),
      .pDependencies = dependencies.data()};
  return FERRY_GPU_CREATE(RenderPass, device.handle(), info);
}

void set_viewport(VkCommandBuffer cmd, const VkRect2D& area) {
  const VkViewport viewport{.width = static_cast<float>(area.extent.width),
                            .height = static_cast<float>(area.extent.height),
                            .maxDepth = 1};
  vkCmdSetViewport(cmd, 0, 1, &viewport);
  vkCmdSetScissor(cmd, 0, 1, &area);
}

}  // namespace

Target::Target(const Device& device, const TargetOptions& options)
    : device_(device), options_(options) {
  Attachments attachments;
  if (options.depth != Depth::none) {
    constexpr auto drawn = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
    const ImageOptions depth = depth_options(device, options);
    depth_ = Image(device, depth);
    attachments.depth = attachments.add(
        depth_.view(), depth, drawn,
        options.depth == Depth::sampled ? VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL : drawn);
  }
  if (options.color != VK_FORMAT_UNDEFINED) {
    constexpr auto drawn = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    const bool own = options.presented == VK_NULL_HANDLE;
    const auto done = own ? VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL : VK_IMAGE_LAYOUT_PRESENT_SRC_KHR;
    ImageOptions color{
        .extent = options.extent,
        .format = options.color,
        .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
    if (own) color_ = Image(device, color);
    VkImageView view = own ? color_.view() : options.presented;
    if (options.samples == VK_SAMPLE_COUNT_1_BIT) {
      attachments.color = attachments.add(view, color, drawn, done);
    } else {
      attachments.resolve =
          attachments.add(view, color, drawn, done, VK_ATTACHMENT_LOAD_OP_DONT_CARE);
      color.samples = options.samples;
      multisampled_ = Image(device, color);
      attachments.color = attachments.add(multisampled_.view(), color, drawn, drawn);
    }
  }
  render_pass_ = make_render_pass(device, attachments);
  const VkFramebufferCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
      .renderPass = render_pass(),
      .attachmentCount = static_cast<std::uint32_t>(attachments.views.size()),
      .pAttachments = attachments.views.data(),
      .width = options.extent.width,
      .height = options.extent.height,
      .layers = 1};
  framebuffer_ = FERRY_GPU_CREATE(Framebuffer, device.handle(), info);
}

void Target::begin(VkCommandBuffer cmd, VkClearColorValue clear, float clear_depth,
                   VkSubpassContents contents) const {
  std::array<VkClearValue, 3> clears{};
  clears.fill({.color = clear});
  if (options_.depth != Depth::none) clears[0] = {.depthStencil = {clear_depth, 0}};
  const VkRect2D area{.extent = options_.extent};
  const VkRenderPassBeginInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = render_pass(),
                                   .framebuffer = framebuffer_.get(),
                                   .renderArea = area,
                                   .clearValueCount = static_cast<std::uint32_t>(clears.size()),
                                   .pClearValues = clears.data()};
  vkCmdBeginRenderPass(cmd, &info, contents);
  if (contents == VK_SUBPASS_CONTENTS_INLINE) set_viewport(cmd, area);
}

void Target::begin_secondary(VkCommandBuffer cmd) const {
  const VkCommandBufferInheritanceInfo pass{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO,
      .renderPass = render_pass(),
      .framebuffer = framebuffer_.get()};
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT |
                                               VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT,
                                      .pInheritanceInfo = &pass};
  check(vkBeginCommandBuffer(cmd, &info), "vkBeginCommandBuffer");
  set_viewport(cmd, {.extent = options_.extent});
}

std::vector<std::uint8_t> Target::read_pixels(std::uint32_t pixel_size) const {
  const VkExtent2D extent = options_.extent;
  std::vector<std::uint8_t> pixels(std::size_t{extent.width} * extent.height * pixel_size);
  const Buffer buffer(device_, pixels.size(), VK_BUFFER_USAGE_TRANSFER_DST_BIT, Memory::readback);
  submit_and_wait(device_, [&](VkCommandBuffer cmd) {
    const VkBufferImageCopy region{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                   .imageExtent = {extent.width, extent.height, 1}};
    vkCmdCopyImageToBuffer(cmd, color_.handle(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                           buffer.handle(), 1, &region);
  });
  std::memcpy(pixels.data(), buffer.bytes().data(), pixels.size());
  return pixels;
}

}  // namespace ferry::tool::gpu
