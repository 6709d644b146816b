// The device objects that outlive a frame. LastingStore makes them, and frees each only after the
// last frame that used it has finished.
#pragma once

#include <ferry/memory/options.hpp>

#include <vulkan/vulkan_core.h>

#include <atomic>
#include <cstdint>

#include "memory/page.hpp"

namespace ferry::vk {

/// The newest frame that uses something. Any thread may raise it.
class LastUse {
 public:
  /// For what the host uses out of ferry's sight: any frame begun may be using it.
  static constexpr FrameNumber every_frame = INT64_MAX;

  void raise(FrameNumber frame) const {
    FrameNumber seen = frame_.load(std::memory_order_relaxed);
    while (seen < frame && !frame_.compare_exchange_weak(seen, frame, std::memory_order_relaxed)) {
    }
  }
  /// For when the only frame that used it was abandoned.
  void clear() const { frame_.store(INT64_MIN, std::memory_order_relaxed); }
  [[nodiscard]] FrameNumber frame() const { return frame_.load(std::memory_order_relaxed); }

 private:
  mutable std::atomic<FrameNumber> frame_ = INT64_MIN;
};

/// Bytes in a page that many share, written once.
struct BufferSlot {
  Placement place;
  LastUse last_use = {};
};

/// A page with one owner.
struct OwnPage {
  const Page* page;
  LastUse last_use = {};
};

struct PooledSet {
  VkDescriptorSet handle;
  LastUse last_use = {};
};

/// Memory that its owner keeps only for speed.
class SpareMemory {
 public:
  /// Gives back what has not been used since `cutoff`.
  virtual void trim(Tick cutoff) = 0;

 protected:
  ~SpareMemory() = default;
};

}  // namespace ferry::vk
