// Per-frame memory and descriptor sets on their own, for a renderer that does its own binding.
#pragma once

#include <ferry/error.hpp>
#include <ferry/vulkan/descriptors.hpp>

#include <vulkan/vulkan_core.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

namespace ferry::vk {

class Recording;
class Runtime;

/// Part of a buffer that can serve as uniform, storage or indirect data until its frame finishes.
struct Slice {
  /// May differ from one slice to the next, and may be destroyed once the frame has finished.
  VkBuffer buffer = VK_NULL_HANDLE;
  /// Aligned for uniform and for storage descriptors.
  std::uint32_t offset = 0;
  /// Mapped, and often very slow to read. Write it before Stream::finish().
  std::span<std::byte> bytes;
};

/// Hands out one frame's memory and descriptor sets, on one thread at a time. Made by
/// Frame::stream().
class Stream {
 public:
  Stream(Stream&& other) noexcept;
  /// First ends the stream that it replaces, as the destructor does.
  Stream& operator=(Stream&& other) noexcept;
  /// Finishes, if you have not, and drops the error.
  ~Stream();

  /// Fails with over_budget or driver_failure when no page can be had, and with invalid_argument
  /// or limit_exceeded when `size` is 0 or more than 2 GiB.
  Result<Slice> allocate(std::size_t size);

  /// A new set, yours to write and to use until the frame finishes, when its pool is reset.
  /// Fails with over_budget or driver_failure, and with unsupported for a push descriptor layout.
  Result<VkDescriptorSet> allocate_set(const SetLayout& layout);

  /// Makes what you wrote visible to the GPU. Call it before you submit; it ends the stream.
  Result<void> finish();

 private:
  friend class Frame;
  Stream(std::shared_ptr<Runtime> runtime, const Result<Recording*>& lease);

  [[nodiscard]] Error closed() const;

  std::shared_ptr<Runtime> runtime_;
  /// Null once the stream has finished, or if it could not start.
  Recording* lease_ = nullptr;
  std::optional<Error> failure_to_start_;
};

}  // namespace ferry::vk
