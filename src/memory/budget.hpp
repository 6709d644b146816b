#pragma once

#include <ferry/error.hpp>

#include <cstdint>
#include <string_view>

#include "message.hpp"

namespace ferry {

/// Counts the bytes that a context holds, against its limit.
class Budget {
 public:
  explicit Budget(std::uint64_t limit) : limit_(limit) {}

  Result<void> charge(std::uint64_t bytes, std::string_view what) {
    if (bytes > limit_ - held_) {
      return fail(
          ErrorCode::over_budget, what, " of ", bytes, " bytes, on top of the ", held_,
          " in use, would exceed the budget of ", limit_,
          "; report finished frames to begin_frame(), or raise MemoryOptions::budget_bytes");
    }
    held_ += bytes;
    return {};
  }

  void refund(std::uint64_t bytes) { held_ -= bytes; }

 private:
  std::uint64_t limit_;
  std::uint64_t held_ = 0;
};

}  // namespace ferry
