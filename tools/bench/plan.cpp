#include "bench/plan.hpp"

#include <fmt/core.h>

#include "bench/programs.hpp"
#include "host/exits.hpp"

namespace ferry::tool::bench {
namespace {

struct Length {
  std::uint32_t frames;
  std::uint32_t reloads;
};
constexpr Length gpu_default{100, 1'000};
constexpr Length cpu_default{10, 8};

/// In the matrix a row has at most this many frames, and no new turn after this much time.
constexpr std::uint32_t matrix_frames = 30;
constexpr double matrix_row_ms = 120;

void require_in_range(const char* flag, std::optional<std::uint32_t> value, std::uint32_t least,
                      std::uint32_t most) {
  if (value && (*value < least || *value > most)) {
    throw UsageError(fmt::format("{} is {}, but must be from {} to {}", flag, *value, least, most));
  }
}

Workload workload_of(const Options& options, bool on_cpu) {
  if (options.scene) return load_workload(*options.scene, options.objects);
  const WorkloadSpec& spec = spec_of(options);
  return generate_workload(
      std::string(spec.name),
      options.objects.value_or(on_cpu ? spec.objects_on_cpu : spec.objects_on_gpu));
}

/// What the workload has beside its objects and meshes, in a line; empty if nothing.
std::string details_of(const Workload& workload) {
  switch (workload.kind) {
    case Kind::repacked:
      return fmt::format("each takes {} bytes in the shader's layout", sizeof(PackedObject));
    case Kind::sparse:
      return fmt::format("{} of them change each frame", changes_per_frame(workload.count()));
    case Kind::materials:
      return fmt::format(
          "each with a material of {} to {} bytes and two textures; 1 in {} is edited each frame",
          sizeof(Surface<4>), sizeof(Surface<16>), edit_period);
    case Kind::lit:
      return fmt::format("{} materials of {} bytes and two of {} textures; {} lights{}",
                         workload.library.size(), sizeof(Paint), workload.textures, light_count,
                         workload.shadow_passes == 0
                             ? ""
                             : fmt::format("; {} shadow passes", workload.shadow_passes));
    case Kind::skinned:
      return fmt::format("each with {} to {} joint matrices of its own, {} in all", least_joints,
                         most_joints, workload.joints());
    case Kind::textured:
      return fmt::format(
          "{} materials of {} bytes and one of {} textures; pipelines: {}; vertex buffers: {}{}",
          workload.library.size(), sizeof(Surface<4>), workload.textures, workload.pipelines,
          workload.vertex_buffers.size(),
          workload.spare_program ? "; a second program reads a texture that they lack" : "");
    case Kind::dispatches:
      return "a dispatch stores each of them, and one draw shows them all";
    case Kind::objects:
      break;
  }
  return workload.secondaries ? "each in a secondary command buffer of its own" : "";
}

std::string note_on_cpu(const Options& options) {
  const auto size = [&](const Length& length, std::uint32_t WorkloadSpec::*objects) {
    if (options.scene) return fmt::format("{} frames", length.frames);
    return spec_of(options).kind == Kind::materials
               ? fmt::format("{} frames and {} reloads", length.frames, length.reloads)
               : fmt::format("{} objects and {} frames", spec_of(options).*objects, length.frames);
  };
  return fmt::format(
      "This device is a CPU: its times say little about a GPU's, and the defaults are {}, not {}.",
      size(cpu_default, &WorkloadSpec::objects_on_cpu),
      size(gpu_default, &WorkloadSpec::objects_on_gpu));
}

}  // namespace

const WorkloadSpec& spec_of(const Options& options) {
  return options.scene || !options.workload ? catalog.front() : find_workload(*options.workload);
}

void require_valid(const Options& options) {
  if (spec_of(options).programs != 0) {
    require_in_range("--objects", options.objects, least_programs, most_programs);
    if (options.matrix || options.sorted || options.frames || options.threads != 1 ||
        !options.rows.empty() || options.record_only) {
      throw UsageError(
          "--workload programs draws nothing, so it takes no --matrix, --sorted, --frames, "
          "--threads, --rows or --record-only");
    }
  }
  const Kind kind = spec_of(options).kind;
  require_in_range("--objects", options.objects, 1,
                   kind == Kind::skinned ? max_skinned_objects : max_objects);
  require_in_range("--frames", options.frames, 1, max_frames);
  require_in_range("--reloads", options.reloads, settling_loads + 1, max_reloads);
  require_in_range("--threads", options.threads, 1, max_threads);
  if (options.matrix && (options.scene || options.threads != 1 || options.record_only)) {
    throw UsageError("--matrix takes no scene, no --threads and no --record-only");
  }
  if (options.reloads && kind != Kind::materials) {
    throw UsageError("--reloads is only for --workload materials");
  }
  if (options.threads != 1 && (kind == Kind::sparse || kind == Kind::materials ||
                               kind == Kind::dispatches || spec_of(options).shadow_passes != 0)) {
    throw UsageError(fmt::format(
        "--threads is {}, but the workload '{}' does its work before the colour pass, on 1 thread",
        options.threads, spec_of(options).name));
  }
}

Plan make_plan(const Options& options, const std::string& device, bool on_cpu) {
  const Length defaults = on_cpu ? cpu_default : gpu_default;
  Workload workload = workload_of(options, on_cpu);
  if (options.sorted) sort_objects(workload);
  if (options.threads > workload.count()) {
    throw UsageError(fmt::format("--threads is {}, but there are only {} objects to share",
                                 options.threads, workload.count()));
  }
  Schedule schedule{.frames = options.frames.value_or(defaults.frames),
                    .threads = options.threads,
                    .record_only = options.record_only,
                    .pauses_briefly = options.matrix};
  if (options.matrix && !options.frames) {
    schedule.frames = std::min(schedule.frames, matrix_frames);
    schedule.row_ms = matrix_row_ms;
  }
  Report report{
      .device = device,
      .api = options.api,
      .workload = workload.name,
      .sorted = options.sorted,
      .objects = workload.count(),
      .meshes = workload.meshes.size(),
      .object_bytes = workload.kind == Kind::repacked ? sizeof(LooseObject) : sizeof(Object),
      .details = details_of(workload),
      .threads = options.threads,
      .frames = schedule.frames,
      .notes = workload.notes};
  if (on_cpu && !options.matrix) report.notes.push_back(note_on_cpu(options));
  if (options.record_only) report.notes.emplace_back("No frame was submitted.");
  return {std::move(workload), std::move(report), schedule,
          options.reloads.value_or(defaults.reloads)};
}

}  // namespace ferry::tool::bench
