// Which rows WebGPU has, and how a frame of one is run.
#include "bench/webgpu/bench.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "bench/joint_slots.hpp"
#include "bench/run.hpp"
#include "bench/webgpu/c_row.hpp"
#include "bench/webgpu/ferry_rows.hpp"
#include "bench/webgpu/hand.hpp"
#include "host/clock.hpp"
#include "host/exits.hpp"

namespace ferry::tool::bench::on_webgpu {
namespace {

struct Entry {
  Candidate candidate;
  std::string method;
  std::function<std::unique_ptr<Row>(const Rig&)> make;
};

constexpr LiveSets group_per_object{.kept = 1};
constexpr LiveSets offset_per_draw{.passing = 1};

Entry by_ferry(std::string name, const FerryRowSpec& spec, LiveSets sets = {},
               const char* method = styles.front().method) {
  return {{{"ferry", std::move(name)}, sets}, method, [=](const Rig& rig) {
            return make_ferry_row(rig, spec);
          }};
}

/// ferry splits its buffers; the baselines have no such code.
std::optional<std::string> past(std::uint64_t bytes, std::uint64_t most, const char* limit) {
  if (bytes <= most) return std::nullopt;
  return fmt::format("its buffer of {} bytes is past the device's {} of {}", bytes, limit, most);
}

/// Adds ferry's row in each style.
void add_styles(std::vector<Entry>& rows, const Workload& workload) {
  const bool bare = workload.library.size() == 0;
  const bool skinned = workload.kind == Kind::skinned;
  const bool all_in_matrix = !bare || workload.meshes.size() == 1;
  const auto add = [&](const StyleSpec& style) {
    const bool by_name = style.style == Style::by_name && !bare;
    const LiveSets sets{.kept = by_name || skinned ? 1U : 0U,
                        .passing = (bare ? 1U : 2U) + workload.shadow_passes,
                        .shared = workload.library.size()};
    rows.push_back(by_ferry(style.row, {.style = style.style, .stored = style.stored},
                            bare && style.style != Style::host_draws ? LiveSets{} : sets,
                            style.method));
    rows.back().candidate.in_matrix = all_in_matrix || style.style == Style::arguments;
  };
  std::ranges::for_each(styles, add);
  rows.push_back({{{"ferry", c_style.row}, rows[1].candidate.live_sets, {}, all_in_matrix},
                  c_style.method,
                  make_c_row});
  if (workload.shadow_passes != 0) std::ranges::for_each(stored_styles, add);
}

std::vector<Entry> skinned_rows(const WGPULimits& limits, const Workload& workload) {
  std::vector<Entry> rows{
      {{{"hand", "recipe"},
        {.passing = 1, .shared = joint_counts},
        past(JointSlots(workload, hand::recipe_stride).size(), limits.maxBufferSize,
             "maxBufferSize"),
        true},
       "bind group per count of joints, two dynamic offsets and draw per object",
       hand::make_skinned_offsets}};
  add_styles(rows, workload);
  rows.push_back({{{"hand", "batch"},
                   {},
                   past(workload.joints() * sizeof(glm::mat4), limits.maxStorageBufferBindingSize,
                        "maxStorageBufferBindingSize"),
                   true},
                  "storage arrays, one instanced draw",
                  hand::make_skinned_batch});
  return rows;
}

/// Empty for a workload that WebGPU has no rows for.
std::vector<Entry> rows_of(const wgpu::Device& device, const Workload& workload) {
  if (workload.kind == Kind::skinned) return skinned_rows(device.limits(), workload);
  const bool bare = workload.kind == Kind::objects;
  if (workload.secondaries || (!bare && workload.library.size() == 0)) return {};
  const WGPULimits limits = device.limits();
  const std::uint64_t count = workload.count();
  const std::uint32_t materials = workload.library.size();
  const auto offsets = [&](const char* name, std::uint32_t stride) {
    return Entry{{{"hand", name},
                  {.passing = workload.passes(), .shared = materials},
                  past(count * stride, limits.maxBufferSize, "maxBufferSize")},
                 fmt::format("dynamic offset and draw per object, {} bytes apart", stride),
                 [=](const Rig& rig) { return hand::make_dynamic(rig, stride); }};
  };
  const auto instanced = [&](const char* name, hand::MaterialBlocks blocks, const char* method) {
    return Entry{{{"hand", name},
                  {.shared = materials},
                  past(count * sizeof(Object), limits.maxStorageBufferBindingSize,
                       "maxStorageBufferBindingSize"),
                  true},
                 method,
                 [=](const Rig& rig) { return hand::make_batch(rig, blocks); }};
  };

  std::vector<Entry> rows{offsets("recipe", hand::recipe_stride)};
  rows.back().candidate.in_matrix = true;
  add_styles(rows, workload);
  if (!bare) {
    rows.push_back(instanced("batch+uniform", hand::MaterialBlocks::own_groups,
                             "storage array, bind group per material, instanced runs"));
    rows.push_back(instanced("batch+batch", hand::MaterialBlocks::table,
                             "storage arrays, bind group per set of textures, instanced runs"));
    if (workload.shadow_passes == 0) return rows;
    Entry grouped = rows.back();
    grouped.candidate.name.route = "grouped";
    grouped.method.insert(0, "counting sorts by mesh and by bind group, ");
    grouped.make = hand::make_grouped;
    rows.push_back(grouped);
    return rows;
  }
  const std::uint32_t least = hand::uniform_stride(device);
  rows.insert(rows.end(), {{{{"hand", "uniform"},
                             group_per_object,
                             past(count * least, limits.maxBufferSize, "maxBufferSize")},
                            "lasting bind group and draw per object",
                            hand::make_uniform},
                           by_ferry("uniform", {.object = Route::uniform}, {.kept = 2}),
                           offsets("dynamic", least),
                           by_ferry("dynamic", {.object = Route::dynamic}, offset_per_draw),
                           {{{"ferry", "block-array"}, offset_per_draw},
                            "the recipe's loop over a BlockArray",
                            make_block_array_row},
                           instanced("batch", hand::MaterialBlocks::own_groups,
                                     "storage array, instanced draw per run of one mesh"),
                           by_ferry("batch", {.object = Route::batch}),
                           by_ferry("batch-chunks", {.object = Route::batch, .lesser_device = true},
                                    {}, "the same, with no vertex storage buffers")});
  return rows;
}

class WebGpuPlayer final : public Player {
 public:
  WebGpuPlayer(const Rig& rig, const Entry& entry)
      : rig_(rig), row_(entry.make(rig)), stopwatch_(rig.device()) {}

  FrameCost play(const FrameData& frame, Take take) override {
    const Clock::time_point start = Clock::now();
    const auto encoder = rig_.device().encoder();
    run_recording(take, [&] { row_->prepare(frame); });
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

class WebGpuBackend final : public Backend {
 public:
  [[nodiscard]] std::string device() const override { return device_.name(); }
  [[nodiscard]] bool is_cpu() const override { return device_.is_cpu(); }

  /// Lavapipe gained descriptor indexing in Mesa 23.2.
  [[nodiscard]] std::optional<std::uint32_t> most_sets() const override {
    const bool maps_each_set = device().starts_with("llvmpipe") && device_.driver() >= "Mesa 23.2";
    return maps_each_set ? std::optional(lavapipe_live_sets) : std::nullopt;
  }

  [[nodiscard]] std::vector<Candidate> rows(const Workload& workload) const override {
    std::vector<Candidate> candidates;
    for (const Entry& row : rows_of(device_, workload)) candidates.push_back(row.candidate);
    return candidates;
  }

  void measure(Plan& plan, std::span<const std::size_t> chosen, std::ostream& progress) override {
    const std::vector<Entry> rows = rows_of(device_, plan.workload);
    const Rig rig(device_, plan.workload);
    std::vector<Contender> contenders;
    for (const std::size_t index : chosen) {
      const Entry& row = rows[index];
      contenders.push_back({row.candidate.name, row.method,
                            [&] { return std::make_unique<WebGpuPlayer>(rig, row); }});
    }
    plan.report.notes.emplace_back(
        "On WebGPU the CPU's time includes writeBuffer, finish and validation. The GPU's is the "
        "render passes', without the queue's copies.");
    take_turns(venue_of(rig), plan.workload, contenders, plan.schedule, plan.report.results,
               progress);
    device_.check();
  }

  ProgramCosts measure_programs(const Workload& workload, std::uint32_t count) override {
    const ProgramCosts costs = add_programs(Rig(device_, workload), count);
    device_.check();
    return costs;
  }

 private:
  wgpu::Device device_{wgpu::DeviceOptions::most()};
};

}  // namespace

void run(const Options& options, std::ostream& out, std::ostream& progress) {
  require_valid(options);
  if (options.threads != 1) throw Unavailable("--api webgpu records on only 1 thread");
  WebGpuBackend backend;
  run_on(backend, options, out, progress);
}

}  // namespace ferry::tool::bench::on_webgpu
