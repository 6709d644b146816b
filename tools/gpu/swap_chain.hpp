#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "gpu/target.hpp"

namespace ferry::tool::gpu {

/// A window's images. They are UNORM, so what a shader writes is shown as it is.
class SwapChain {
 public:
  struct Slide {
    Owned<VkImageView> view;
    Target target;
    /// For the submit that draws it to signal.
    Owned<VkSemaphore> drawn;
  };

  /// Takes over `surface`. The device was made with a Presentation.
  SwapChain(const Device& device, VkSurfaceKHR surface);
  SwapChain(const SwapChain&) = delete;
  SwapChain& operator=(const SwapChain&) = delete;
  ~SwapChain();

  /// Makes new images if the window's size changed or they are out of date, after waiting for the
  /// device. Returns their size, or nothing while the window has no area.
  std::optional<VkExtent2D> fit(VkExtent2D window);
  /// After a fit() that gave a size: the next image, which is free once `ready` is signalled.
  /// Null if they are out of date. All slides have one format.
  [[nodiscard]] const Slide* acquire(VkSemaphore ready);
  /// Shows the image that was acquired last.
  void present();

 private:
  [[nodiscard]] VkSurfaceFormatKHR choose_format() const;
  void make_slides(VkFormat format);

  const Device& device_;
  VkSurfaceKHR surface_;
  Owned<VkSwapchainKHR> chain_;
  std::deque<Slide> slides_;
  VkExtent2D window_{};
  VkExtent2D extent_{};
  std::uint32_t acquired_ = 0;
  bool stale_ = true;
};

Owned<VkSemaphore> make_semaphore(const Device& device);

}  // namespace ferry::tool::gpu
