#include "doctor/trial.hpp"

#include <cstring>

#include <fmt/format.h>

#include "host/clock.hpp"
#include "host/failure.hpp"
#include "host/routes.hpp"

namespace ferry::tool::doctor {
namespace {

/// No number is 0, as the cleared picture is, and none occurs twice in a trial.
QuarterColors quarters_of(std::uint32_t frame) {
  QuarterColors quarters{};
  std::uint32_t number = 16 * frame;
  for (Color& color : quarters) {
    for (float& channel : color) channel = static_cast<float>(++number);
  }
  return quarters;
}

/// Describes the first wrong pixel.
std::optional<std::string> find_wrong(const std::vector<std::uint8_t>& bytes, std::uint32_t frame) {
  const QuarterColors given = quarters_of(frame);
  constexpr std::uint32_t side = picture_side;
  for (std::uint32_t pixel = 0; pixel < side * side; ++pixel) {
    const std::uint32_t x = pixel % side;
    const std::uint32_t y = pixel / side;
    const Color& expected = given[2 * (2 * y / side) + 2 * x / side];
    Color seen{};
    std::memcpy(&seen, &bytes[pixel * sizeof seen], sizeof seen);
    if (seen == expected) continue;
    return fmt::format("pixel ({}, {}) of frame {} is ({}), not ({})", x, y, frame,
                       fmt::join(seen, ", "), fmt::join(expected, ", "));
  }
  return std::nullopt;
}

/// Each submit waits until the frames in flight after it have been recorded. However fast the GPU
/// is, it then shows if one of them overwrote this frame's block.
Cost draw_frames(Run& run) {
  constexpr std::uint32_t lag = frames_in_flight - 1;
  std::vector<double> cpu_ms;
  std::vector<double> gpu_ms;
  for (std::uint32_t frame = 0; frame < trial_frames + lag; ++frame) {
    if (frame < trial_frames) cpu_ms.push_back(run.record(frame, quarters_of(frame)));
    if (frame < lag) continue;
    if (const std::optional<double> ms = run.submit(frame - lag)) gpu_ms.push_back(*ms);
  }
  const RecordCounts recorded = run.recorded();
  return {median(cpu_ms), gpu_ms.empty() ? std::nullopt : std::optional(median(gpu_ms)),
          (recorded.bytes_used + recorded.bytes_padded) / trial_frames, run.peak()};
}

Trial try_route(Route route, const std::function<std::unique_ptr<Run>(Route)>& start) {
  try {
    const std::unique_ptr<Run> run = start(route);
    const Cost cost = draw_frames(*run);
    for (std::uint32_t frame = 0; frame < trial_frames; ++frame) {
      const std::optional<std::string> wrong = find_wrong(run->pixels(frame), frame);
      if (wrong) return {route, Verdict::wrong, *wrong, {}};
    }
    return {route, Verdict::works, "", cost};
  } catch (const host::Failure& error) {
    const bool declined = error.code() == ErrorCode::route_unavailable;
    return {route, declined ? Verdict::unavailable : Verdict::failed, error.what(), {}};
  } catch (const std::runtime_error& error) {
    return {route, Verdict::failed, error.what(), {}};
  }
}

}  // namespace

std::vector<Trial> try_routes(const std::function<std::unique_ptr<Run>(Route)>& start) {
  std::vector<Trial> trials;
  for (const Route route : std::span(all_routes).subspan(1)) {
    trials.push_back(try_route(route, start));
  }
  return trials;
}

}  // namespace ferry::tool::doctor
