// Tries the routes for real: a fullscreen triangle, coloured by a block that changes each frame.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <ferry/plan/route.hpp>
#include <ferry/vulkan/statistics.hpp>

#include "host/device.hpp"

namespace ferry::tool::doctor {

inline constexpr std::uint32_t trial_frames = 48;
inline constexpr std::uint32_t frames_in_flight = 3;

enum class Verdict : std::uint8_t { works, unavailable, wrong, failed };

struct Cost {
  /// Medians per frame. The CPU's is ferry's share, from begin_frame() to finish().
  double cpu_ms = 0;
  std::optional<double> gpu_ms;
  /// The mean of the buffer memory that a frame took, padding included.
  std::uint64_t frame_bytes = 0;
  vk::Holdings peak;
};

struct Trial {
  Route route = Route::uniform;
  Verdict verdict = Verdict::works;
  /// Why it does not work.
  std::string reason;
  /// Only if it works.
  std::optional<Cost> cost;
};

/// shaders/quarters.frag.
[[nodiscard]] std::span<const std::uint32_t> quarters_shader();

/// One trial for each route, `uniform` first, each in a context of its own. It checks every pixel
/// of every frame against what quarters_shader() must draw.
[[nodiscard]] std::vector<Trial> try_routes(const host::Device& device,
                                            std::span<const std::uint32_t> fragment_shader);

}  // namespace ferry::tool::doctor
