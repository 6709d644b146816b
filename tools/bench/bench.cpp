#include "bench/bench.hpp"

#include <fmt/core.h>

#include <ostream>
#include <stdexcept>

#include "bench/report.hpp"

namespace ferry::tool::bench {
namespace {

struct Size {
  std::uint32_t objects;
  std::uint32_t frames;
};
constexpr Size gpu_default{100'000, 100};
constexpr Size cpu_default{5'000, 10};

void require_in_range(const char* flag, std::optional<std::uint32_t> value, std::uint32_t most) {
  if (value && (*value == 0 || *value > most)) {
    throw std::runtime_error(fmt::format("{} is {}, but must be from 1 to {}", flag, *value, most));
  }
}

void require_valid(const Options& options) {
  require_in_range("--objects", options.objects, max_objects);
  require_in_range("--frames", options.frames, max_frames);
  if (options.threads != 1) {
    throw std::runtime_error(fmt::format(
        "--threads is {}, but the benchmark records on only 1 thread so far", options.threads));
  }
}

Report measure_on(const gpu::Device& device, const Options& options, std::ostream& progress) {
  const bool on_cpu = device.properties().deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
  const Size defaults = on_cpu ? cpu_default : gpu_default;
  const Workload workload =
      options.scene
          ? load_workload(*options.scene, options.objects)
          : generate_workload(options.workload, options.objects.value_or(defaults.objects));
  const Lineup lineup = choose_rows(Capacity::of(device), workload, options.rows);
  Report report{.device = device.name(),
                .workload = workload.name,
                .objects = workload.count(),
                .meshes = workload.meshes.size(),
                .frames = options.frames.value_or(defaults.frames),
                .left_out = lineup.left_out,
                .notes = workload.notes};
  if (on_cpu) {
    report.notes.push_back(fmt::format(
        "This device is a CPU: its times say little about a GPU's, and the defaults are {} objects "
        "and {} frames, not {} and {}.",
        cpu_default.objects, cpu_default.frames, gpu_default.objects, gpu_default.frames));
  }
  if (options.validate) report.notes.emplace_back("The times include the validation layer's.");
  report.rows = measure(Rig(device, workload), lineup.entries, report.frames, progress);
  return report;
}

}  // namespace

void run(const Options& options, std::ostream& out, std::ostream& progress) {
  require_valid(options);
  const auto log = options.validate ? std::make_shared<gpu::ValidationLog>() : nullptr;
  const Report report = measure_on(gpu::Device({.validation = log}), options, progress);
  if (log) log->throw_if_any();  // The device is gone by now, so leaks count.
  out << (options.json ? to_json(report) : to_table(report));
}

}  // namespace ferry::tool::bench
