#pragma once

#include <vulkan/vulkan.h>

#include <cstdint>
#include <utility>
#include <vector>

namespace ferry::tool::gpu {

/// Throws std::runtime_error with the call's name and result, unless the result is VK_SUCCESS.
void check(VkResult result, const char* call);

/// Owns one child of a device. The device must outlive it, and the GPU be done with it when it
/// dies.
template <class Handle>
class Owned {
 public:
  using Destroy = void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*);

  Owned() = default;
  Owned(VkDevice device, Handle handle, Destroy destroy)
      : device_(device), handle_(handle), destroy_(destroy) {}
  Owned(Owned&& other) noexcept { swap(other); }
  Owned& operator=(Owned&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Owned() {
    if (handle_ != VK_NULL_HANDLE) destroy_(device_, handle_, nullptr);
  }

  [[nodiscard]] Handle get() const { return handle_; }

 private:
  void swap(Owned& other) noexcept {
    std::swap(device_, other.device_);
    std::swap(handle_, other.handle_);
    std::swap(destroy_, other.destroy_);
  }

  VkDevice device_ = VK_NULL_HANDLE;
  Handle handle_ = VK_NULL_HANDLE;
  Destroy destroy_ = nullptr;
};

/// Calls a function of the usual vkCreate shape and owns what it makes.
template <class Info, class Handle>
Owned<Handle> create(VkDevice device, const Info& info,
                     VkResult(VKAPI_PTR* make)(VkDevice, const Info*, const VkAllocationCallbacks*,
                                               Handle*),
                     typename Owned<Handle>::Destroy destroy, const char* call) {
  Handle handle = VK_NULL_HANDLE;
  check(make(device, &info, nullptr, &handle), call);
  return {device, handle, destroy};
}

/// Calls a function that counts and then lists.
template <class T, class List, class... Arguments>
std::vector<T> enumerate(const char* call, List list, Arguments... arguments) {
  std::uint32_t count = 0;
  check(list(arguments..., &count, nullptr), call);
  std::vector<T> all(count);
  check(list(arguments..., &count, all.data()), call);
  all.resize(count);
  return all;
}

}  // namespace ferry::tool::gpu

/// FERRY_GPU_LIST(VkImage, vkGetSwapchainImagesKHR, device, chain) is a vector of the images.
#define FERRY_GPU_LIST(T, function, ...) \
  ::ferry::tool::gpu::enumerate<T>(#function, function, __VA_ARGS__)

/// FERRY_GPU_CREATE(Sampler, device, info) is an Owned<VkSampler> made by vkCreateSampler.
#define FERRY_GPU_CREATE(Kind, device, info) \
  ::ferry::tool::gpu::create(device, info, vkCreate##Kind, vkDestroy##Kind, "vkCreate" #Kind)
