// Tries the routes for real: a fullscreen triangle, coloured by a block that changes each frame.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <ferry/plan/route.hpp>
#include <ferry/vulkan/statistics.hpp>

namespace ferry::tool::doctor {

inline constexpr std::uint32_t trial_frames = 48;
inline constexpr std::uint32_t frames_in_flight = 3;

/// The width and the height of a frame's picture, whose pixels are Colors.
inline constexpr std::uint32_t picture_side = 8;

using Color = std::array<float, 4>;
/// Top left, top right, bottom left, bottom right.
using QuarterColors = std::array<Color, 4>;

enum class Verdict : std::uint8_t { works, unavailable, wrong, failed };

struct Cost {
  /// Medians per frame. The CPU's is ferry's share, from begin_frame() to finish().
  double cpu_ms = 0;
  std::optional<double> gpu_ms;
  /// The mean of the buffer memory that a frame took, padding included.
  std::uint64_t frame_bytes = 0;
  /// On WebGPU, the sets are all the bind groups that were made, and there are no pools.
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

/// One route's frames on one API, each with a picture of its own so that none is read back before
/// the end. Frames are recorded in order, and submitted in order, fewer than frames_in_flight
/// behind.
class Run {
 public:
  virtual ~Run() = default;

  /// Returns the milliseconds that were ferry's share.
  virtual double record(std::uint32_t frame, const QuarterColors& colors) = 0;
  /// Waits for the frame, and returns the GPU's milliseconds if it tells them.
  virtual std::optional<double> submit(std::uint32_t frame) = 0;

  [[nodiscard]] virtual std::vector<std::uint8_t> pixels(std::uint32_t frame) const = 0;
  /// These two are of all frames so far.
  [[nodiscard]] virtual RecordCounts recorded() const = 0;
  [[nodiscard]] virtual vk::Holdings peak() const = 0;
};

/// One trial for each route, `uniform` first, each in a run of its own. It checks every pixel of
/// every frame against the colours that were given.
[[nodiscard]] std::vector<Trial> try_routes(
    const std::function<std::unique_ptr<Run>(Route)>& start);

}  // namespace ferry::tool::doctor
