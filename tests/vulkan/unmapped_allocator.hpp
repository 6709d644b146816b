#pragma once

#include <algorithm>
#include <map>

#include "vulkan/devices.hpp"

namespace ferry::test {

/// Never maps device memory, as on a discrete GPU without a resizable BAR, so tables are staged.
/// New memory holds rubbish wherever the host can reach it.
class UnmappedAllocator : public vk::Allocator {
 public:
  explicit UnmappedAllocator(const gpu::Device& device) : device_(device) {}

  VkResult create(const VkBufferCreateInfo& info, vk::MemoryUse use,
                  vk::Allocation& allocation) override {
    constexpr VkMemoryPropertyFlags visible =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    const bool mapped = use == vk::MemoryUse::mapped;
    const VkMemoryPropertyFlags properties =
        mapped ? visible : VkMemoryPropertyFlags{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};

    auto buffer = FERRY_GPU_CREATE(Buffer, device_.handle(), info);
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device_.handle(), buffer.get(), &needs);
    gpu::Device::Allocation made = device_.allocate(needs, properties);
    VkDeviceMemory memory = made.memory.get();
    gpu::check(vkBindBufferMemory(device_.handle(), buffer.get(), memory, 0), "vkBindBufferMemory");
    std::byte* bytes = (made.flags & visible) == visible ? spoil(memory, needs.size) : nullptr;

    allocation = {.buffer = buffer.get(),
                  .mapped = mapped ? bytes : nullptr,
                  .memory = memory,
                  .memory_size = needs.size,
                  .properties = properties};
    live_.emplace(allocation.buffer, Live{std::move(made.memory), std::move(buffer)});
    gave_unmapped_ = gave_unmapped_ || !mapped;
    return VK_SUCCESS;
  }

  void destroy(const vk::Allocation& allocation) override { live_.erase(allocation.buffer); }

  [[nodiscard]] bool gave_unmapped() const { return gave_unmapped_; }

 private:
  struct Live {
    gpu::Owned<VkDeviceMemory> memory;
    gpu::Owned<VkBuffer> buffer;
  };

  std::byte* spoil(VkDeviceMemory memory, VkDeviceSize size) const {
    void* mapping = nullptr;
    gpu::check(vkMapMemory(device_.handle(), memory, 0, size, 0, &mapping), "vkMapMemory");
    std::fill_n(static_cast<std::byte*>(mapping), size, std::byte{0x47});
    return static_cast<std::byte*>(mapping);
  }

  const gpu::Device& device_;
  std::map<VkBuffer, Live> live_;
  bool gave_unmapped_ = false;
};

}  // namespace ferry::test
