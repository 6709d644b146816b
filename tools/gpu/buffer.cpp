#include "gpu/buffer.hpp"

#include <algorithm>

#include "gpu/commands.hpp"

namespace ferry::tool::gpu {
namespace {

Device::Allocation allocate(const Device& device, VkBuffer buffer, Memory memory) {
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device.handle(), buffer, &needs);
  if (memory == Memory::device) {
    return device.allocate(needs, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  }
  VkMemoryPropertyFlags preferred = 0;
  if (memory == Memory::mapped_device) preferred = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  if (memory == Memory::readback) preferred = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
  return device.allocate(
      needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, preferred);
}

}  // namespace

Buffer::Buffer(const Device& device, VkDeviceSize size, VkBufferUsageFlags usage, Memory memory)
    : size_(size) {
  const VkBufferCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
  buffer_ = FERRY_GPU_CREATE(Buffer, device.handle(), info);
  allocation_ = allocate(device, handle(), memory);
  check(vkBindBufferMemory(device.handle(), handle(), allocation_.memory.get(), 0),
        "vkBindBufferMemory");
  if (memory == Memory::device) return;
  void* mapped = nullptr;
  check(vkMapMemory(device.handle(), allocation_.memory.get(), 0, VK_WHOLE_SIZE, 0, &mapped),
        "vkMapMemory");
  mapping_ = {static_cast<std::byte*>(mapped), static_cast<std::size_t>(size)};
}

Buffer Buffer::host_copy(const Device& device, std::span<const std::byte> bytes,
                         VkBufferUsageFlags usage) {
  Buffer buffer(device, bytes.size(), usage, Memory::host);
  std::copy(bytes.begin(), bytes.end(), buffer.bytes().begin());
  return buffer;
}

Buffer Buffer::upload(const Device& device, std::span<const std::byte> bytes,
                      VkBufferUsageFlags usage) {
  const Buffer staging = host_copy(device, bytes, VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
  Buffer buffer(device, bytes.size(), usage | VK_BUFFER_USAGE_TRANSFER_DST_BIT, Memory::device);
  submit_and_wait(device, [&](VkCommandBuffer cmd) {
    const VkBufferCopy region{.size = bytes.size()};
    vkCmdCopyBuffer(cmd, staging.handle(), buffer.handle(), 1, &region);
    full_barrier(cmd);
  });
  return buffer;
}

}  // namespace ferry::tool::gpu
