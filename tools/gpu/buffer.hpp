#pragma once

#include <cstddef>
#include <span>

#include "gpu/device.hpp"

namespace ferry::tool::gpu {

/// Where a buffer lives. All but `device` are coherent and stay mapped.
enum class Memory {
  device,         ///< Device-local.
  host,           ///< Host-visible, for the CPU to write.
  mapped_device,  ///< Device-local and host-visible where such a heap has room, else as `host`.
  readback,       ///< Host-visible, and cached where possible, for the CPU to read.
};

/// A buffer with an allocation of its own.
class Buffer {
 public:
  Buffer() = default;
  /// `size` must not be 0. The contents start undefined.
  Buffer(const Device& device, VkDeviceSize size, VkBufferUsageFlags usage, Memory memory);

  /// A device-local buffer that holds `bytes` (not empty), ready for any later submit.
  static Buffer upload(const Device& device, std::span<const std::byte> bytes,
                       VkBufferUsageFlags usage);
  /// A host-visible buffer that holds `bytes` (not empty).
  static Buffer host_copy(const Device& device, std::span<const std::byte> bytes,
                          VkBufferUsageFlags usage);

  [[nodiscard]] VkBuffer handle() const { return buffer_.get(); }
  [[nodiscard]] VkDeviceSize size() const { return size_; }
  /// The mapping; empty for Memory::device.
  [[nodiscard]] std::span<std::byte> bytes() const { return mapping_; }
  [[nodiscard]] bool device_local() const {
    return (allocation_.flags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) != 0;
  }

 private:
  Device::Allocation allocation_;
  Owned<VkBuffer> buffer_;
  VkDeviceSize size_ = 0;
  std::span<std::byte> mapping_;
};

}  // namespace ferry::tool::gpu
