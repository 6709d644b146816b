#include "view/screen.hpp"

namespace ferry::tool::view {

Screen::Screen(const host::Device& device, const Window& window)
    : device_(device.gpu()),
      window_(window),
      overlay_(device),
      swap_chain_(device_, window.make_surface(device_.instance())) {
  for (FrameNumber i = 0; i < frames_in_flight; ++i) slots_.emplace_back(device_);
}

std::optional<VkExtent2D> Screen::fit() {
  const VkExtent2D size = window_.pixels();
  if (window_.minimised() || size.width == 0 || size.height == 0) return std::nullopt;
  return swap_chain_.fit(size);
}

void Screen::copy(VkCommandBuffer cmd, const gpu::Target& picture) {
  const VkExtent2D size = picture.options().extent;
  if (size.width != copy_size_.width || size.height != copy_size_.height) {
    device_.wait_idle();
    copy_ = gpu::Image(device_, {size, VK_FORMAT_R8G8B8A8_UNORM,
                                 VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_SAMPLED_BIT});
    copy_size_ = size;
    texture_ = {copy_.view(), overlay_.sampler()};
  }
  constexpr auto written = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
  constexpr VkImageSubresourceLayers whole{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
  const VkImageCopy region{
      .srcSubresource = whole, .dstSubresource = whole, .extent = {size.width, size.height, 1}};
  gpu::change_layout(cmd, copy_.handle(), 0, 1, VK_IMAGE_LAYOUT_UNDEFINED, written);
  vkCmdCopyImage(cmd, picture.color_image(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, copy_.handle(),
                 written, 1, &region);
  gpu::change_layout(cmd, copy_.handle(), 0, 1, written, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
}

bool Screen::show(const gpu::Target* picture, std::uint32_t left) {
  InFlight& slot = slots_[static_cast<std::size_t>(shown_ % frames_in_flight)];
  VkCommandBuffer cmd = slot.commands.begin();  // waits, so the semaphore is free too
  const gpu::SwapChain::Slide* slide = swap_chain_.acquire(slot.acquired.get());
  if (slide == nullptr) {
    ImGui::EndFrame();
    return false;
  }
  if (picture != nullptr) copy(cmd, *picture);
  if (texture_.view != VK_NULL_HANDLE) {
    const ImVec2 scale = ImGui::GetIO().DisplayFramebufferScale;
    const auto place = [scale](std::uint32_t x, std::uint32_t y) {
      return ImVec2(static_cast<float>(x) / scale.x, static_cast<float>(y) / scale.y);
    };
    ImGui::GetBackgroundDrawList()->AddImage(Overlay::id_of(texture_), place(left, 0),
                                             place(left + copy_size_.width, copy_size_.height));
  }
  ImGui::Render();
  ++shown_;
  overlay_.record(cmd, shown_, shown_ - frames_in_flight, slide->target, *ImGui::GetDrawData());
  slot.commands.submit(slot.acquired.get(), slide->drawn.get());
  swap_chain_.present();
  return true;
}

}  // namespace ferry::tool::view
