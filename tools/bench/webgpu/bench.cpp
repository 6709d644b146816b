// Which rows WebGPU has, and how a frame of one is run.
#include "bench/webgpu/bench.hpp"

#include <fmt/core.h>

#include <ostream>

#include "bench/plan.hpp"
#include "bench/webgpu/ferry_rows.hpp"
#include "bench/webgpu/hand.hpp"
#include "host/clock.hpp"
#include "host/exits.hpp"

namespace ferry::tool::bench::on_webgpu {
namespace {

using host::VertexStorage;

struct Entry {
  Candidate candidate;
  std::string method;
  std::function<std::unique_ptr<Row>(const Rig&)> make;
};

constexpr LiveSets group_per_object{.kept = 1};
constexpr LiveSets offset_per_draw{.passing = 1};

Entry by_ferry(std::string name, Route route, LiveSets sets = {},
               VertexStorage storage = VertexStorage::allowed) {
  return {{{"ferry", std::move(name)}, sets},
          storage == VertexStorage::allowed ? "one batch.draw() per object"
                                            : "the same, with no vertex storage buffers",
          [=](const Rig& rig) { return make_ferry_row(rig, route, storage); }};
}

std::vector<Entry> rows_of(const wgpu::Device& device, const Workload& workload) {
  // ferry splits its buffers; the baselines have no such code.
  const auto past = [&](std::uint64_t stride, std::uint64_t most, const char* limit) {
    const std::uint64_t bytes = workload.count() * stride;
    return bytes <= most
               ? std::nullopt
               : std::optional(fmt::format("its buffer of {} bytes is past the device's {} of {}",
                                           bytes, limit, most));
  };
  const WGPULimits limits = device.limits();
  const auto offsets = [&](const char* name, std::uint32_t stride) {
    return Entry{
        {{"hand", name}, offset_per_draw, past(stride, limits.maxBufferSize, "maxBufferSize")},
        fmt::format("dynamic offset and draw per object, {} bytes apart", stride),
        [=](const Rig& rig) { return hand::make_dynamic(rig, stride); }};
  };
  const std::uint32_t least = hand::uniform_stride(device);
  return {
      offsets("recipe", hand::recipe_stride),
      by_ferry("auto", Route::automatic),
      {{{"hand", "uniform"}, group_per_object, past(least, limits.maxBufferSize, "maxBufferSize")},
       "lasting bind group and draw per object",
       hand::make_uniform},
      by_ferry("uniform", Route::uniform, {.kept = 2}),
      offsets("dynamic", least),
      by_ferry("dynamic", Route::dynamic, offset_per_draw),
      {{{"ferry", "block-array"}, offset_per_draw},
       "the recipe's loop over a BlockArray",
       make_block_array_row},
      {{{"hand", "batch"},
        {},
        past(sizeof(Object), limits.maxStorageBufferBindingSize, "maxStorageBufferBindingSize")},
       "storage array, instanced draw per run of one mesh",
       hand::make_batch},
      by_ferry("batch", Route::batch),
      by_ferry("batch-chunks", Route::batch, {}, VertexStorage::withheld)};
}

/// Lavapipe gained descriptor indexing in Mesa 23.2.
std::optional<std::uint32_t> most_sets_of(const wgpu::Device& device) {
  const bool maps_each_set =
      device.name().starts_with("llvmpipe") && device.driver() >= "Mesa 23.2";
  return maps_each_set ? std::optional(lavapipe_live_sets) : std::nullopt;
}

class WebGpuPlayer final : public Player {
 public:
  WebGpuPlayer(const Rig& rig, const Entry& entry)
      : rig_(rig), row_(entry.make(rig)), stopwatch_(rig.device()) {}

  FrameCost play(const FrameData& frame) override {
    const Clock::time_point start = Clock::now();
    const auto encoder = rig_.device().encoder();
    const auto pass = rig_.begin_pass(encoder.get(), &stopwatch_);
    const std::uint64_t draw_calls = row_->record(pass.get(), frame);
    wgpuRenderPassEncoderEnd(pass.get());
    rig_.device().submit(encoder.get());
    const double cpu_ms = ms_since(start);
    return {draw_calls, cpu_ms, stopwatch_.ms()};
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
      wgpuRenderPassEncoderEnd(rig.begin_pass(encoder.get()).get());
    }
    rig.device().submit(encoder.get());
    rig.device().wait();
  };
  return {rig.device().name(), rig.device().is_cpu(), [&rig] { return rig.read_pixels(); }, clear};
}

}  // namespace

void run(const Options& options, std::ostream& out, std::ostream& progress) {
  require_valid(options);
  if (kind_of(options) != Kind::objects) {
    throw Unavailable(
        fmt::format("--api webgpu has no workload '{}'; use objects or meshes", options.workload));
  }
  if (options.threads != 1) throw Unavailable("--api webgpu records on only 1 thread");
  const wgpu::Device device(wgpu::DeviceOptions::most());
  Plan plan = make_plan(options, device.name(), device.is_cpu());
  Report& report = plan.report;
  const std::vector<Entry> rows = rows_of(device, plan.workload);
  std::vector<Candidate> candidates;
  candidates.reserve(rows.size());
  for (const Entry& row : rows) candidates.push_back(row.candidate);
  const Selection selection =
      select_rows(candidates, options.rows, plan.workload.count(), most_sets_of(device));
  report.left_out = selection.left_out;
  report.notes.emplace_back(
      "On WebGPU the CPU's time includes writeBuffer, finish and validation. The GPU's is the "
      "render pass's, without the queue's copies.");

  const Rig rig(device, plan.workload);
  std::vector<Contender> contenders;
  for (const std::size_t index : selection.chosen) {
    const Entry& row = rows[index];
    contenders.push_back(
        {row.candidate.name, row.method, [&] { return std::make_unique<WebGpuPlayer>(rig, row); }});
  }
  report.rows = take_turns(venue_of(rig), plan.workload, contenders, report.frames, progress);
  device.check();
  out << (options.json ? to_json(report) : to_table(report));
}

}  // namespace ferry::tool::bench::on_webgpu
