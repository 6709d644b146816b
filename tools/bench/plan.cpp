#include "bench/plan.hpp"

#include <fmt/core.h>

#include <stdexcept>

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

}  // namespace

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

Plan make_plan(const Options& options, const std::string& device, bool on_cpu) {
  const Size defaults = on_cpu ? cpu_default : gpu_default;
  Workload workload = workload_of(options, defaults);
  Report report{.device = device,
                .workload = workload.name,
                .objects = workload.count(),
                .meshes = workload.meshes.size(),
                .has_materials = has_materials(options),
                .frames = options.frames.value_or(defaults.frames),
                .notes = workload.notes};
  if (on_cpu) report.notes.push_back(note_on_cpu(options));
  return {std::move(workload), std::move(report), options.reloads.value_or(defaults.reloads)};
}

}  // namespace ferry::tool::bench
