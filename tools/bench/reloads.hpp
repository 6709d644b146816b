#pragma once

#include <ferry/vulkan/statistics.hpp>

#include <cstdint>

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
};

}  // namespace ferry::tool::bench
