#include "host/device.hpp"

#include <utility>

#include "host/failure.hpp"

namespace ferry::tool::host {

Device::Device(gpu::DeviceOptions options, Extensions extensions)
    : gpu_(with_hook(std::move(options), extensions)) {
  // The options may have withheld these after the request was made.
  features_.multi_draw_indirect = gpu_.features().multiDrawIndirect == VK_TRUE;
  features_.draw_indirect_first_instance = gpu_.features().drawIndirectFirstInstance == VK_TRUE;
}

gpu::DeviceOptions Device::with_hook(gpu::DeviceOptions options, Extensions extensions) {
  options.extend = [this, extensions](const gpu::Device& device, const VkDeviceCreateInfo& info) {
    if (extensions == Extensions::none) return info;
    request_ = value_or_throw(vk::DeviceRequest::extend(
        {device.instance(), device.physical(), vkGetInstanceProcAddr, device.instance_version()},
        info));
    features_ = request_->features();
    return request_->create_info();
  };
  return options;
}

vk::DeviceInfo Device::info() const {
  return {.instance = gpu_.instance(),
          .physical_device = gpu_.physical(),
          .device = gpu_.handle(),
          .get_instance_proc_addr = vkGetInstanceProcAddr,
          .enabled = features_,
          .api_version = gpu_.instance_version()};
}

vk::Context Device::adopt(const vk::Options& options) const {
  return value_or_throw(vk::Context::adopt(info(), options));
}

}  // namespace ferry::tool::host
