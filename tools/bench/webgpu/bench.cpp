// How a frame of a row is run on WebGPU.
#include "bench/webgpu/bench.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "bench/run.hpp"
#include "bench/webgpu/c_row.hpp"
#include "bench/webgpu/entries.hpp"
#include "bench/webgpu/ferry_rows.hpp"
#include "host/clock.hpp"
#include "host/exits.hpp"

namespace ferry::tool::bench::on_webgpu {
namespace {

class WebGpuPlayer final : public Player {
 public:
  WebGpuPlayer(const Rig& rig, const Entry& entry)
      : rig_(rig), row_(entry.make(rig)), stopwatch_(rig.device()) {}

  FrameCost play(const FrameData& frame, Take take) override {
    const Clock::time_point start = Clock::now();
    const auto encoder = rig_.device().encoder();
    rig_.begin_frame(encoder.get(), stopwatch_);
    run_recording(take, [&] { row_->prepare(encoder.get(), frame); });
    std::uint64_t draw_calls = 0;
    for (std::uint32_t number = 0; number < rig_.workload().passes(); ++number) {
      const auto pass = rig_.begin_pass(encoder.get(), number, &stopwatch_);
      run_recording(take, [&] { draw_calls += row_->record(pass.get(), frame.in_pass(number)); });
      wgpuRenderPassEncoderEnd(pass.get());
    }
    if (!take.submitted) return {draw_calls, ms_since(start)};
    rig_.device().submit(encoder.get());
    const double cpu_ms = ms_since(start);
    return {draw_calls, cpu_ms, stopwatch_.ms()};
  }

  [[nodiscard]] std::vector<std::uint8_t> read_pixels() const override {
    return rig_.read_pixels();
  }
  [[nodiscard]] const RowFacts& row() const override { return *row_; }

 private:
  const Rig& rig_;
  std::unique_ptr<Row> row_;
  wgpu::Stopwatch stopwatch_;
};

Venue venue_of(const Rig& rig) {
  const auto clear = [&rig](int passes) {
    const auto encoder = rig.device().encoder();
    for (int pass = 0; pass < passes; ++pass) {
      wgpuRenderPassEncoderEnd(rig.begin_pass(encoder.get(), rig.workload().shadow_passes).get());
    }
    rig.device().submit(encoder.get());
    rig.device().wait();
  };
  return {rig.device().name(), rig.device().is_cpu(), clear};
}

wgpu::DeviceOptions device_options(const Options& options) {
  wgpu::DeviceOptions device = wgpu::DeviceOptions::most();
  device.multi_draw = !options.no_multi_draw;
  return device;
}

class WebGpuBackend final : public Backend {
 public:
  explicit WebGpuBackend(const Options& options) : device_(device_options(options)) {}

  [[nodiscard]] std::string device() const override { return device_.name(); }
  [[nodiscard]] bool is_cpu() const override { return device_.is_cpu(); }

  /// Lavapipe gained descriptor indexing in Mesa 23.2.
  [[nodiscard]] std::optional<std::uint32_t> most_sets() const override {
    const bool maps_each_set = device().starts_with("llvmpipe") && device_.driver() >= "Mesa 23.2";
    return maps_each_set ? std::optional(lavapipe_live_sets) : std::nullopt;
  }

  [[nodiscard]] std::vector<Candidate> rows(const Workload& workload) const override {
    std::vector<Candidate> candidates;
    for (const Entry& row : entries_of(device_, workload)) candidates.push_back(row.candidate);
    return candidates;
  }

  void measure(Plan& plan, std::span<const std::size_t> chosen, std::ostream& progress) override {
    const std::vector<Entry> rows = entries_of(device_, plan.workload);
    const Rig rig(device_, plan.workload);
    std::vector<Contender> contenders;
    for (const std::size_t index : chosen) {
      const Entry& row = rows[index];
      contenders.push_back({row.candidate.name, row.method,
                            [&] { return std::make_unique<WebGpuPlayer>(rig, row); }});
    }
    plan.report.notes.emplace_back(
        "On WebGPU the CPU's time includes writeBuffer, finish and validation. The GPU's is that "
        "of the frame's commands, without the queue's copies for writeBuffer.");
    if (device_.has_multi_draw() && plan.workload.meshes.size() > 1) {
      plan.report.notes.emplace_back(
          "The device has wgpu-native's multi-draw, which browsers lack; see --no-multi-draw.");
    }
    if (plan.workload.kind == Kind::materials) {
      plan.report.notes.emplace_back("WebGPU hides its memory, so allocations count buffers.");
    }
    take_turns(venue_of(rig), plan.workload, contenders, plan.schedule, plan.report.results,
               progress);
    add_reloads(plan, progress, [&] { return reload_materials(rig, plan.reloads); });
    device_.check();
  }

  ProgramCosts measure_programs(const Workload& workload, std::uint32_t count) override {
    const ProgramCosts costs = add_programs(Rig(device_, workload), count);
    device_.check();
    return costs;
  }

 private:
  wgpu::Device device_;
};

}  // namespace

void run(const Options& options, std::ostream& out, std::ostream& progress) {
  require_valid(options);
  if (options.threads != 1) throw Unavailable("--api webgpu records on only 1 thread");
  WebGpuBackend backend(options);
  run_on(backend, options, out, progress);
}

}  // namespace ferry::tool::bench::on_webgpu
