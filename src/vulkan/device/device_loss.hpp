#pragma once

#include <ferry/error.hpp>

#include <atomic>
#include <mutex>

namespace ferry::vk {

/// Remembers the first call that found the device lost. A driver need not say so again, and a retry
/// or a fallback could hide it. Safe on any thread.
class DeviceLoss {
 public:
  void note(const Error& error) {
    const std::lock_guard lock(mutex_);
    if (is_lost_) return;
    first_ = {error.code, "the device is lost, so adopt a new one: " + error.message};
    is_lost_ = true;
  }
  [[nodiscard]] Result<void> check() const { return is_lost_ ? first_ : Result<void>(); }

 private:
  std::mutex mutex_;
  Error first_{};
  std::atomic<bool> is_lost_ = false;
};

}  // namespace ferry::vk
