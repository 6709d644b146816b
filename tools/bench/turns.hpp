// Times the rows of any API side by side, and compares their pictures.
#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bench/frame.hpp"
#include "bench/selection.hpp"

namespace ferry::tool::bench {

/// Frames that each row runs before the measured ones: twice round its frame slots.
inline constexpr std::uint32_t warm_up_frames = 2 * frames_in_flight;

struct FrameCost {
  std::uint64_t draw_calls = 0;
  /// From before the first command to the return of the submit, uploads included.
  double cpu_ms = 0;
  /// Empty if the device has no timestamps or the row draws nothing.
  std::optional<double> gpu_ms;
  /// The part of cpu_ms that lies between beginning the command buffer and ending the pass. It and
  /// the bytes are known on Vulkan alone.
  std::optional<double> record_ms = {};
  std::optional<std::uint64_t> bytes_written = {};
};

/// A row, and what it takes to run it.
class Player {
 public:
  virtual ~Player() = default;

  /// Runs one frame and waits for the GPU, so that no row's work overlaps another's.
  virtual FrameCost play(const FrameData& frame) = 0;
  [[nodiscard]] virtual const RowFacts& row() const = 0;
};

struct Contender {
  RowName name;
  std::string method;
  std::function<std::unique_ptr<Player>()> make;
};

/// The device, and the one target that all rows draw to.
struct Venue {
  std::string device;
  bool is_cpu = false;
  std::function<std::vector<std::uint8_t>()> read_pixels;
  /// Submits that many passes that only clear, and waits for them.
  std::function<void(int passes)> clear;
};

struct Measurement {
  RowName name;
  std::string method;
  std::string chosen_route;
  Place place = Place::host;
  std::uint64_t draw_calls = 0;
  /// The medians of FrameCost's.
  double cpu_ms = 0;
  std::optional<double> gpu_ms;
  /// A hash of the last frame's pixels; empty if the row draws nothing.
  std::optional<std::uint64_t> picture;
  std::optional<Creation> creation;
  std::optional<double> record_ms;
  /// These two are of the last frame.
  std::optional<std::uint64_t> bytes_written;
  std::optional<Held> held;
};

/// Runs the contenders in turns of a few frames, for `frames` (at least 1) measured frames. Throws
/// if a row's picture differs from that of the first row that draws, in any of the last frames, one
/// for each frame slot.
std::vector<Measurement> take_turns(const Venue& venue, const Workload& workload,
                                    std::span<const Contender> contenders, std::uint32_t frames,
                                    std::ostream& progress);

}  // namespace ferry::tool::bench
