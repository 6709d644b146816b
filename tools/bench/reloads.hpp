#pragma once

#include <ferry/vulkan/statistics.hpp>

#include <cstdint>
#include <functional>
#include <vector>

#include "bench/frame.hpp"

namespace ferry::tool::bench {

/// By then each frame slot has been used twice, so what the first loads held has been used again.
inline constexpr std::uint32_t settling_loads = 2 * frames_in_flight;

/// What a context held as it loaded and dropped the same materials again and again.
struct Reloads {
  std::uint32_t loads = 0;
  /// After settling_loads, after all loads, and the most of each at any time.
  vk::Holdings settled;
  vk::Holdings last;
  vk::Holdings peak;
  /// False on WebGPU, where a context counts only its pages.
  bool has_descriptors = true;
};

/// What reload() asks of an API.
struct ReloadSteps {
  /// Loads the materials unless this is frame 1, submits a frame that draws them, and drops them
  /// without waiting for it. Returns what the context then holds.
  std::function<vk::Holdings(const FrameData&)> draw_and_drop;
  std::function<std::vector<std::uint8_t>()> read_pixels;
};

/// Takes those steps `loads` times, which is more than settling_loads, and leaves `peak` to the
/// caller. Throws if the last load's picture is not the first's.
Reloads reload(const Workload& workload, std::uint32_t loads, const ReloadSteps& steps);

}  // namespace ferry::tool::bench
