// Per-frame memory and descriptor sets on their own, for a renderer that does its own binding.
#pragma once

#include <ferry/record/recorder.hpp>
#include <ferry/vulkan/descriptors.hpp>

#include <vulkan/vulkan_core.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace ferry::vk {

/// Part of a buffer that can serve as uniform, storage, vertex, index or indirect data, or as the
/// source of a copy, until its frame finishes.
struct Slice {
  /// May differ from one slice to the next, and may be destroyed once the frame has finished.
  VkBuffer buffer = VK_NULL_HANDLE;
  /// Aligned for uniform and for storage descriptors, and to at least 16 bytes.
  std::uint32_t offset = 0;
  /// Mapped, and often very slow to read. Write it before its stream or recorder finishes.
  std::span<std::byte> bytes;
  /// The device address of `bytes`. It is 0 unless Options::extra_usage asks for addresses.
  VkDeviceAddress address = 0;
};

/// Hands out one frame's memory and descriptor sets, on one thread at a time. Made by
/// Frame::stream().
///
/// One that is dropped or assigned to finishes first, and reports an unread error as a recorder
/// does.
class Stream {
 public:
  /// A `size` of 0 gives a slice without bytes, whose buffer and offset can still be bound. Fails
  /// with over_budget or driver_failure when no page can be had, and with limit_exceeded when
  /// `size` is more than 2 GiB.
  Result<Slice> allocate(std::size_t size);

  /// A new set, yours to write and to use until the frame finishes, when its pool is reset.
  /// Fails with over_budget or driver_failure, and with unsupported for a push descriptor layout.
  Result<VkDescriptorSet> allocate_set(const SetLayout& layout);

  /// Makes what you wrote visible to the GPU. Call it before you submit; it ends the stream.
  Result<void> finish();

 private:
  friend class Frame;
  explicit Stream(const AnyFrame& frame) : lease_(frame, std::nullopt) {}

  detail::FrameLease lease_;
};

}  // namespace ferry::vk
