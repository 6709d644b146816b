#include "gpu/swap_chain.hpp"

#include <algorithm>
#include <stdexcept>
#include <vector>

namespace ferry::tool::gpu {

Owned<VkSemaphore> make_semaphore(const Device& device) {
  const VkSemaphoreCreateInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
  return FERRY_GPU_CREATE(Semaphore, device.handle(), info);
}

SwapChain::SwapChain(const Device& device, VkSurfaceKHR surface)
    : device_(device), surface_(surface) {}

SwapChain::~SwapChain() {
  vkDeviceWaitIdle(device_.handle());
  slides_.clear();
  chain_ = {};
  vkDestroySurfaceKHR(device_.instance(), surface_, nullptr);
}

VkSurfaceFormatKHR SwapChain::choose_format() const {
  VkBool32 supported = VK_FALSE;
  check(vkGetPhysicalDeviceSurfaceSupportKHR(device_.physical(), device_.queue_family(), surface_,
                                             &supported),
        "vkGetPhysicalDeviceSurfaceSupportKHR");
  if (supported == VK_FALSE) throw std::runtime_error("the device can't present to this window");

  const auto offers = FERRY_GPU_LIST(VkSurfaceFormatKHR, vkGetPhysicalDeviceSurfaceFormatsKHR,
                                     device_.physical(), surface_);
  for (const VkFormat format :
       {VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_A2R10G10B10_UNORM_PACK32,
        VK_FORMAT_A2B10G10R10_UNORM_PACK32}) {
    for (const VkSurfaceFormatKHR& offer : offers) {
      if (offer.format == format && offer.colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR) {
        return offer;
      }
    }
  }
  throw std::runtime_error("the window has no UNORM format of 8 or 10 bits a channel");
}

std::optional<VkExtent2D> SwapChain::fit(VkExtent2D window) {
  if (!stale_ && window.width == window_.width && window.height == window_.height) return extent_;
  stale_ = true;
  device_.wait_idle();
  const VkSurfaceFormatKHR format = choose_format();
  VkSurfaceCapabilitiesKHR can;
  check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device_.physical(), surface_, &can),
        "vkGetPhysicalDeviceSurfaceCapabilitiesKHR");
  extent_ = can.currentExtent;
  if (extent_.width == UINT32_MAX) {  // as on Wayland, where the images set the window's size
    extent_ = {std::clamp(window.width, can.minImageExtent.width, can.maxImageExtent.width),
               std::clamp(window.height, can.minImageExtent.height, can.maxImageExtent.height)};
  }
  if (extent_.width == 0 || extent_.height == 0) return std::nullopt;

  const VkCompositeAlphaFlagsKHR alphas = can.supportedCompositeAlpha;
  const VkSwapchainCreateInfoKHR info{
      .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
      .surface = surface_,
      .minImageCount =
          std::min(can.minImageCount + 1, can.maxImageCount == 0 ? UINT32_MAX : can.maxImageCount),
      .imageFormat = format.format,
      .imageColorSpace = format.colorSpace,
      .imageExtent = extent_,
      .imageArrayLayers = 1,
      .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
      .preTransform = can.currentTransform,
      // The lowest bit, which is the opaque one where there is one.
      .compositeAlpha = static_cast<VkCompositeAlphaFlagBitsKHR>(alphas & ~(alphas - 1)),
      .presentMode = VK_PRESENT_MODE_FIFO_KHR,
      .clipped = VK_TRUE,
      .oldSwapchain = chain_.get()};
  slides_.clear();
  chain_ = FERRY_GPU_CREATE(SwapchainKHR, device_.handle(), info);
  make_slides(format.format);
  window_ = window;
  stale_ = false;
  return extent_;
}

void SwapChain::make_slides(VkFormat format) {
  const auto images =
      FERRY_GPU_LIST(VkImage, vkGetSwapchainImagesKHR, device_.handle(), chain_.get());
  for (VkImage image : images) {
    const VkImageViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                     .image = image,
                                     .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                     .format = format,
                                     .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    Owned<VkImageView> view = FERRY_GPU_CREATE(ImageView, device_.handle(), info);
    const TargetOptions options{.extent = extent_, .color = format, .presented = view.get()};
    slides_.push_back({std::move(view), Target(device_, options), make_semaphore(device_)});
  }
}

const SwapChain::Slide* SwapChain::acquire(VkSemaphore ready) {
  const VkResult result = vkAcquireNextImageKHR(device_.handle(), chain_.get(), UINT64_MAX, ready,
                                                VK_NULL_HANDLE, &acquired_);
  stale_ = result == VK_SUBOPTIMAL_KHR || result == VK_ERROR_OUT_OF_DATE_KHR;
  if (!stale_) check(result, "vkAcquireNextImageKHR");
  return result == VK_ERROR_OUT_OF_DATE_KHR ? nullptr : &slides_[acquired_];
}

void SwapChain::present() {
  VkSemaphore drawn = slides_[acquired_].drawn.get();
  VkSwapchainKHR chain = chain_.get();
  const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                              .waitSemaphoreCount = 1,
                              .pWaitSemaphores = &drawn,
                              .swapchainCount = 1,
                              .pSwapchains = &chain,
                              .pImageIndices = &acquired_};
  const VkResult result = vkQueuePresentKHR(device_.queue(), &info);
  if (result == VK_SUBOPTIMAL_KHR || result == VK_ERROR_OUT_OF_DATE_KHR) {
    stale_ = true;
  } else {
    check(result, "vkQueuePresentKHR");
  }
}

}  // namespace ferry::tool::gpu
