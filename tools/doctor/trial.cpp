#include "doctor/trial.hpp"

#include <array>
#include <chrono>
#include <cstring>
#include <deque>

#include <fmt/format.h>
#include <ferry/ferry.hpp>

#include "bench/timing.hpp"
#include "doctor_shaders.hpp"
#include "doctor_shaders_structs.hpp"
#include "gpu/commands.hpp"
#include "gpu/pipeline.hpp"
#include "host/failure.hpp"

namespace ferry::tool::doctor {
namespace {

constexpr std::uint32_t side = 8;

using doctor_shaders::Quarters;
using Color = generated::Vector<float, 4>;

/// No number is 0, as the cleared picture is, and none occurs twice in a trial.
Quarters quarters_of(std::uint32_t frame) {
  Quarters quarters{};
  std::uint32_t number = 16 * frame;
  for (Color& color : quarters.colors) {
    for (float& channel : color) channel = static_cast<float>(++number);
  }
  return quarters;
}

/// Describes the first wrong pixel.
std::optional<std::string> find_wrong(const gpu::Target& picture, std::uint32_t frame) {
  const Quarters given = quarters_of(frame);
  const std::vector<std::uint8_t> bytes = picture.read_pixels(sizeof(Color));
  for (std::uint32_t pixel = 0; pixel < side * side; ++pixel) {
    const std::uint32_t x = pixel % side;
    const std::uint32_t y = pixel / side;
    const Color& expected = given.colors[2 * (2 * y / side) + 2 * x / side];
    Color seen{};
    std::memcpy(&seen, &bytes[pixel * sizeof seen], sizeof seen);
    if (seen == expected) continue;
    return fmt::format("pixel ({}, {}) of frame {} is ({}), not ({})", x, y, frame,
                       fmt::join(seen, ", "), fmt::join(expected, ", "));
  }
  return std::nullopt;
}

/// One route's frames, each with a picture of its own so that none is read back before the end.
class Run {
 public:
  Run(const host::Device& device, Route route, std::span<const std::uint32_t> fragment_shader)
      : context_(device.adopt({.route_rules = ""})),  // FERRY_ROUTES must not swap the route
        program_(host::value_or_throw(
            context_.program(DrawnBy::ferry, {doctor_shaders::fullscreen_vert, fragment_shader},
                             {per_draw<Quarters>("quarters", route)}))) {
    const gpu::TargetOptions picture{{side, side}, VK_FORMAT_R32G32B32A32_SFLOAT};
    while (pictures_.size() < trial_frames) pictures_.emplace_back(device.gpu(), picture);
    while (slots_.size() < frames_in_flight) slots_.emplace_back(device.gpu());
    pipeline_ = gpu::make_pipeline(
        device.gpu(), pictures_.front(),
        {.stages = {{VK_SHADER_STAGE_VERTEX_BIT, program_.spirv(Stage::vertex)},
                    {VK_SHADER_STAGE_FRAGMENT_BIT, program_.spirv(Stage::fragment)}},
         .layout = program_.layout()});
  }

  /// Each submit waits until the frames in flight after it have been recorded. However fast the
  /// GPU is, it then shows if one of them overwrote this frame's block.
  void draw_frames() {
    constexpr std::uint32_t lag = frames_in_flight - 1;
    for (std::uint32_t frame = 0; frame < trial_frames + lag; ++frame) {
      if (frame < trial_frames) record(frame);
      if (frame < lag) continue;
      gpu::Commands& oldest = slots_[(frame - lag) % frames_in_flight];
      oldest.submit();
      if (const std::optional<double> ms = oldest.gpu_ms()) gpu_ms_.push_back(*ms);
    }
  }

  [[nodiscard]] std::optional<std::string> first_wrong_pixel() const {
    for (std::uint32_t frame = 0; frame < trial_frames; ++frame) {
      if (auto wrong = find_wrong(pictures_[frame], frame)) return wrong;
    }
    return std::nullopt;
  }

  [[nodiscard]] Cost cost() const {
    const vk::Statistics totals = context_.statistics();
    return {bench::median(cpu_ms_),
            gpu_ms_.empty() ? std::nullopt : std::optional(bench::median(gpu_ms_)),
            (totals.recorded.bytes_used + totals.recorded.bytes_padded) / trial_frames,
            totals.peak};
  }

 private:
  void record(std::uint32_t frame) {
    const Quarters quarters = quarters_of(frame);
    const FrameNumber number = frame;
    VkCommandBuffer cmd = slots_[frame % frames_in_flight].begin();
    pictures_[frame].begin(cmd);

    const bench::Clock::time_point start = bench::Clock::now();
    vk::Recorder pass = context_.begin_frame(number, number - frames_in_flight).record(cmd);
    pass.use(program_, pipeline_.get());
    pass.batch([&](vk::Batch& batch) { batch.draw(Mesh::vertices(3), quarters); });
    host::value_or_throw(pass.finish());
    const std::chrono::duration<double, std::milli> spent = bench::Clock::now() - start;

    cpu_ms_.push_back(spent.count());
    gpu::Target::end(cmd);
  }

  vk::Context context_;
  vk::Program program_;
  std::deque<gpu::Target> pictures_;
  gpu::Owned<VkPipeline> pipeline_;
  std::vector<double> cpu_ms_;
  std::vector<double> gpu_ms_;
  std::deque<gpu::Commands> slots_;  // last, so that they wait before the rest is destroyed
};

Trial try_route(const host::Device& device, Route route, std::span<const std::uint32_t> fragment) {
  try {
    Run run(device, route, fragment);
    run.draw_frames();
    if (const auto wrong = run.first_wrong_pixel()) return {route, Verdict::wrong, *wrong, {}};
    return {route, Verdict::works, "", run.cost()};
  } catch (const host::Failure& error) {
    const bool declined = error.code() == ErrorCode::route_unavailable;
    return {route, declined ? Verdict::unavailable : Verdict::failed, error.what(), {}};
  } catch (const std::runtime_error& error) {
    return {route, Verdict::failed, error.what(), {}};
  }
}

}  // namespace

std::span<const std::uint32_t> quarters_shader() { return doctor_shaders::quarters_frag; }

std::vector<Trial> try_routes(const host::Device& device,
                              std::span<const std::uint32_t> fragment_shader) {
  std::vector<Trial> trials;
  for (const Route route : {Route::uniform, Route::dynamic, Route::push, Route::batch,
                            Route::inline_block, Route::push_descriptor}) {
    trials.push_back(try_route(device, route, fragment_shader));
  }
  return trials;
}

}  // namespace ferry::tool::doctor
