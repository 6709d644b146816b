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

/// What becomes of one frame.
struct Take {
  bool measured = true;
  bool submitted = true;
};

/// Calls `record`. It is never inlined, so that a profiler can collect inside it alone.
void measured_recording(const std::function<void()>& record);

/// Calls `record`, which is all of a row's own work for a frame.
template <class Record>
void run_recording(Take take, const Record& record) {
  if (take.measured) {
    measured_recording(std::cref(record));
  } else {
    record();
  }
}

/// A row, and what it takes to run it.
class Player {
 public:
  virtual ~Player() = default;

  /// Runs one frame and waits for the GPU, so that no row's work overlaps another's.
  virtual FrameCost play(const FrameData& frame, Take take) = 0;
  /// The RGBA pixels of its last frame, and then the depths of any shadow maps. Call it straight
  /// after play(), since rows share their targets.
  [[nodiscard]] virtual std::vector<std::uint8_t> read_pixels() const = 0;
  [[nodiscard]] virtual const RowFacts& row() const = 0;
};

struct Contender {
  RowName name;
  std::string method;
  /// If it throws Unavailable, the row is left out.
  std::function<std::unique_ptr<Player>()> make;
};

/// The device that the rows run on.
struct Venue {
  std::string device;
  bool is_cpu = false;
  /// Submits that many passes that only clear, and waits for them.
  std::function<void(int passes)> clear;
};

struct Measurement {
  RowName name;
  std::string method;
  std::string chosen_route;
  Place place = Place::host;
  std::uint64_t draw_calls = 0;
  /// How many frames were measured, and the medians of their FrameCost.
  std::size_t frames = 0;
  double cpu_ms = 0;
  std::optional<double> gpu_ms;
  /// A hash of the last pixels that were compared; empty if the row draws nothing.
  std::optional<std::uint64_t> picture;
  std::optional<Creation> creation;
  std::optional<double> record_ms;
  /// These two are of the last frame.
  std::optional<std::uint64_t> bytes_written;
  std::optional<Held> held;
};

/// What became of a workload's rows.
struct Results {
  std::vector<Measurement> rows;
  std::vector<LeftOut> left_out;
  /// The rows that threw, and those whose picture differs. Only the latter are in `rows` too.
  std::vector<LeftOut> failed;
  /// What it took to make the rows, before any frame.
  double preparation_ms = 0;
};

struct Schedule {
  /// The measured frames of each row; at least 1.
  std::uint32_t frames = 1;
  std::uint32_t threads = 1;
  /// If given, a row takes no further turn once its measured frames have taken this long. A row
  /// whose every frame is slow then warms up only once in each frame slot, and may stop in the
  /// middle of a turn, after one measured frame in each slot.
  std::optional<double> row_ms = {};
  /// Nothing is submitted, so there are no pictures.
  bool record_only = false;
  /// The GPU is kept busy for only a moment after a turn, so a slow row's GPU time may read long.
  bool pauses_briefly = false;
};

/// Runs the contenders in turns of a few frames, or of one if they are slow, and adds each to
/// `results`. A row's pictures, one for each frame slot, are compared with those of the first row
/// that draws.
void take_turns(const Venue& venue, const Workload& workload, std::span<const Contender> contenders,
                const Schedule& schedule, Results& results, std::ostream& progress);

}  // namespace ferry::tool::bench
