// Times the rows side by side, and compares their pictures.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bench/lineup.hpp"

namespace ferry::tool::bench {

/// Frames that each row runs before the measured ones: twice round its frame slots.
inline constexpr std::uint32_t warm_up_frames = 2 * frames_in_flight;

struct Measurement {
  RowName name;
  std::string method;
  std::string chosen_route;
  Place place = Place::host;
  std::uint64_t draw_calls = 0;
  /// Medians per frame. The CPU's time runs from resetting the command pool to the return of
  /// vkQueueSubmit. The GPU's is empty if the device has no timestamps or the row draws nothing.
  double cpu_ms = 0;
  std::optional<double> gpu_ms;
  /// A hash of the last frame's pixels; empty if the row draws nothing.
  std::optional<std::uint64_t> picture;
  std::optional<Creation> creation;
};

/// Runs the entries in turns of a few frames, for `frames` (at least 1) measured frames. Throws if
/// a row's picture differs from that of the first row that draws, in any of the last frames, one
/// for each frame slot.
std::vector<Measurement> measure(const Rig& rig, std::span<const Entry> entries,
                                 std::uint32_t frames, std::ostream& progress);

}  // namespace ferry::tool::bench
