#pragma once

#include <cstdint>

namespace ferry {

/// The host's count of frames. It may start anywhere and skip numbers, but never goes back. It is
/// signed so that "two frames before frame 0" needs no special case.
using FrameNumber = std::int64_t;

/// Tunes per-frame memory. None of these is a capacity that a scene can outgrow, but the budget.
struct MemoryOptions {
  /// The most that ferry holds in buffers and (by estimate) descriptor pools. Past it, recording
  /// fails with over_budget, which is how a host that never reports a finished frame finds out.
  std::uint64_t budget_bytes = std::uint64_t{1} << 30;
  /// Pages double in size from the first to the largest. A larger block gets a page of its own.
  std::uint32_t first_page_bytes = 512U << 10;
  std::uint32_t largest_page_bytes = 16U << 20;
  /// Pages and pools that no frame has used for this many frames are given back.
  std::uint32_t idle_frames = 120;
};

}  // namespace ferry
