#pragma once

#include <functional>
#include <optional>

#include "gpu/device.hpp"

namespace ferry::tool::gpu {

/// A command buffer with its own pool, fence and timer. Keep one for each frame in flight.
class Commands {
 public:
  /// The destructor waits for the last submit, so declare this after the resources that it uses.
  explicit Commands(const Device& device);
  /// Submits to `queue` instead of the device's first.
  Commands(const Device& device, const Queue& queue);
  Commands(const Commands&) = delete;
  Commands& operator=(const Commands&) = delete;
  ~Commands();

  /// Waits for the last submit, resets the buffer and begins it.
  VkCommandBuffer begin();
  /// Ends the buffer and submits it. What it writes is visible to the host after wait().
  /// If given, its colour output waits for `before`, and `after` is signalled when it has finished.
  void submit(VkSemaphore before = VK_NULL_HANDLE, VkSemaphore after = VK_NULL_HANDLE);
  /// Waits for the last submit, if it has not been waited for.
  void wait();
  /// Waits for the last submit, of which there must be one, and returns the GPU's time for it.
  /// Empty if the queue has no timestamps.
  [[nodiscard]] std::optional<double> gpu_ms();

 private:
  const Device& device_;
  Queue queue_;
  Owned<VkCommandPool> pool_;
  Owned<VkFence> fence_;
  Owned<VkQueryPool> timestamps_;
  VkCommandBuffer buffer_ = VK_NULL_HANDLE;
  bool pending_ = false;
};

/// Records a command buffer, submits it and waits for it.
void submit_and_wait(const Device& device, const std::function<void(VkCommandBuffer)>& record);

/// Makes all later commands wait for all earlier ones and see what they wrote.
void full_barrier(VkCommandBuffer cmd);

}  // namespace ferry::tool::gpu
