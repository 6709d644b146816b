#include "bench/bench.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>
#include <stdexcept>

#include "bench/ferry_materials.hpp"
#include "bench/report.hpp"
#include "host/device.hpp"

namespace ferry::tool::bench {
namespace {

struct Size {
  std::uint32_t objects;
  std::uint32_t frames;
  std::uint32_t reloads;
};
constexpr Size gpu_default{100'000, 100, 1'000};
constexpr Size cpu_default{5'000, 10, 8};
constexpr std::uint32_t default_materials = 5'000;

void require_in_range(const char* flag, std::optional<std::uint32_t> value, std::uint32_t least,
                      std::uint32_t most) {
  if (value && (*value < least || *value > most)) {
    throw std::runtime_error(
        fmt::format("{} is {}, but must be from {} to {}", flag, *value, least, most));
  }
}

bool has_materials(const Options& options) {
  return !options.scene && options.workload == "materials";
}

void require_valid(const Options& options) {
  require_in_range("--objects", options.objects, 1, max_objects);
  require_in_range("--frames", options.frames, 1, max_frames);
  require_in_range("--reloads", options.reloads, settling_loads + 1, max_reloads);
  if (options.reloads && !has_materials(options)) {
    throw std::runtime_error("--reloads is only for --workload materials");
  }
  if (options.threads != 1) {
    throw std::runtime_error(fmt::format(
        "--threads is {}, but the benchmark records on only 1 thread so far", options.threads));
  }
}

Workload workload_of(const Options& options, const Size& defaults) {
  if (options.scene) return load_workload(*options.scene, options.objects);
  const std::uint32_t count = has_materials(options) ? default_materials : defaults.objects;
  return generate_workload(options.workload, options.objects.value_or(count));
}

std::string note_on_cpu(const Options& options) {
  const auto fewer = [&](const Size& size) {
    return has_materials(options)
               ? fmt::format("{} frames and {} reloads", size.frames, size.reloads)
               : fmt::format("{} objects and {} frames", size.objects, size.frames);
  };
  return fmt::format(
      "This device is a CPU: its times say little about a GPU's, and the defaults are {}, not {}.",
      fewer(cpu_default), fewer(gpu_default));
}

bool runs_ferry_auto(const Lineup& lineup) {
  return std::any_of(lineup.entries.begin(), lineup.entries.end(), [](const Entry& row) {
    return row.name == RowName{"ferry", "auto"};
  });
}

Report measure_on(const host::Device& host, const Options& options, std::ostream& progress) {
  const gpu::Device& device = host.gpu();
  const bool on_cpu = device.properties().deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
  const Size defaults = on_cpu ? cpu_default : gpu_default;
  const Workload workload = workload_of(options, defaults);
  const Lineup lineup = choose_rows(Capacity::of(host), workload, options.rows);
  Report report{.device = device.name(),
                .workload = workload.name,
                .objects = workload.count(),
                .meshes = workload.meshes.size(),
                .has_materials = has_materials(options),
                .frames = options.frames.value_or(defaults.frames),
                .left_out = lineup.left_out,
                .notes = workload.notes};
  if (on_cpu) report.notes.push_back(note_on_cpu(options));
  if (options.validate) report.notes.emplace_back("The times include the validation layer's.");
  const Rig rig(host, workload);
  report.rows = measure(rig, lineup.entries, report.frames, progress);
  if (report.has_materials && runs_ferry_auto(lineup)) {
    const std::uint32_t loads = options.reloads.value_or(defaults.reloads);
    progress << fmt::format("loading and dropping the materials {} times\n", loads) << std::flush;
    report.reloads = reload_materials(rig, loads);
    require_flat(*report.reloads);
  }
  return report;
}

}  // namespace

void run(const Options& options, std::ostream& out, std::ostream& progress) {
  require_valid(options);
  const auto log = options.validate ? std::make_shared<gpu::ValidationLog>() : nullptr;
  const Report report = measure_on(host::Device({.validation = log}), options, progress);
  if (log) log->throw_if_any();  // The device is gone by now, so leaks count.
  out << (options.json ? to_json(report) : to_table(report));
}

}  // namespace ferry::tool::bench
