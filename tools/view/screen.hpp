#pragma once

#include <deque>

#include "gpu/swap_chain.hpp"
#include "view/live_renderer.hpp"
#include "view/overlay.hpp"
#include "view/window.hpp"

namespace ferry::tool::view {

/// Puts the renderer's picture and ImGui's frame into a window, with frames in flight.
class Screen {
 public:
  /// The device and the window must outlive it.
  Screen(const host::Device& device, const Window& window);

  /// Follows the window's size, and returns it in pixels. Nothing while it can't be drawn to.
  [[nodiscard]] std::optional<VkExtent2D> fit();
  /// Ends ImGui's frame, and shows it over `picture`, whose pass has been submitted and whose left
  /// edge is at the pixel `left`. Without one, the last stays. False if nothing could be shown.
  bool show(const gpu::Target* picture, std::uint32_t left);

 private:
  struct InFlight {
    explicit InFlight(const gpu::Device& device)
        : acquired(gpu::make_semaphore(device)), commands(device) {}

    gpu::Owned<VkSemaphore> acquired;
    gpu::Commands commands;
  };

  void copy(VkCommandBuffer cmd, const gpu::Target& picture);

  const gpu::Device& device_;
  const Window& window_;
  Overlay overlay_;
  /// The picture's bytes as UNORM, so that they reach the window with no decoding and encoding.
  gpu::Image copy_;
  VkExtent2D copy_size_{};
  vk::Texture texture_;
  FrameNumber shown_ = 0;
  std::deque<InFlight> slots_;
  gpu::SwapChain swap_chain_;  // last, so that it waits for the device before the rest is destroyed
};

}  // namespace ferry::tool::view
