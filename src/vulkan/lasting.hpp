// The device objects that outlive a frame. LastingStore makes them, and frees each only after the
// last frame that used it has finished.
#pragma once

#include <ferry/memory/options.hpp>

#include <vulkan/vulkan_core.h>

#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <vector>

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

/// One row of a material table.
struct MaterialRow {
  std::uint32_t index;
  /// Of the table's shelf when it was written, from 1.
  std::uint32_t generation;
  /// For a MaterialTicket.
  std::uint64_t key;
  LastUse last_use = {};
};

/// Which rows of a material table may be used again. No other lock is taken under its own.
class TableRows {
 public:
  /// For a MaterialTicket. It is an address within this object, and so no other table's in any
  /// context.
  [[nodiscard]] std::uint64_t key_of(std::uint32_t generation) const {
    static_assert(sizeof(TableRows) > 32, "each generation doubles the last, so there are fewer");
    return reinterpret_cast<std::uintptr_t>(this) + generation;
  }

  /// A lane draws rows without marking them, so any may have been drawn that lived while a recorder
  /// was reading the table. These count the recorders that began to, and those that ended.
  std::atomic<std::uint64_t> readers_begun = 0;
  std::atomic<std::uint64_t> readers_ended = 0;

  void add_free(std::uint32_t index) {
    const std::lock_guard lock(mutex_);
    indices_.push_back(index);
  }
  std::optional<std::uint32_t> take_free() {
    const std::lock_guard lock(mutex_);
    if (indices_.empty()) return std::nullopt;
    const std::uint32_t index = indices_.back();
    indices_.pop_back();
    return index;
  }

 private:
  std::mutex mutex_;
  std::vector<std::uint32_t> indices_;
};

}  // namespace ferry::vk
