#pragma once

#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "host/api.hpp"

namespace ferry::tool::bench {

inline constexpr std::uint32_t max_objects = 4'000'000;
/// The joints of this many take 230 MB, in each frame slot of each row.
inline constexpr std::uint32_t max_skinned_objects = 100'000;
inline constexpr std::uint32_t max_frames = 100'000;
inline constexpr std::uint32_t max_threads = 64;
inline constexpr std::uint32_t max_reloads = 1'000'000;

/// The flags of `ferry bench`.
struct Options {
  /// A glTF file whose draws are measured in place of a workload.
  std::optional<std::filesystem::path> scene;
  /// A name from the catalog: by default "objects", or all of the matrix. Not read with a scene.
  std::optional<std::string> workload;
  /// Sorts the objects by pipeline, material and mesh, before any frame is timed.
  bool sorted = false;
  /// Runs the chief rows of many workloads, at two sizes unless `objects` gives one. Unless
  /// `frames` is given, each row's time is limited.
  bool matrix = false;
  /// Draws per frame. By default a scene's own count, or the catalog's. For the workload
  /// "programs", how many are added.
  std::optional<std::uint32_t> objects;
  /// Measured frames per row. By default 100 (fewer on a CPU device).
  std::optional<std::uint32_t> frames;
  /// How often ferry/auto loads and drops all materials: at least 5, and by default 1,000 (fewer on
  /// a CPU device). For "materials" alone.
  std::optional<std::uint32_t> reloads;
  /// With more than one, each records a share of the objects into a secondary command buffer. Not
  /// for "sparse", "materials", "dispatches" and "passes".
  std::uint32_t threads = 1;
  bool json = false;
  /// Runs under the validation layer, and fails on any message. The times then mean little.
  bool validate = false;
  /// Rows to run beside hand/recipe, each as "ferry/batch", "ferry" or "batch". Empty means all.
  std::vector<std::string> rows;
  /// For a profiler: the recipe runs only if `rows` names it, and no frame is submitted.
  bool record_only = false;
  /// Leaves wgpu-native's multi-draw off, as in a browser. For WebGPU alone.
  bool no_multi_draw = false;
  /// Says which run() to call; neither reads it.
  host::Api api = host::Api::vulkan;
};

/// Runs Vulkan's rows, writing the table or the JSON to `out` and its progress to `progress`.
/// Throws std::runtime_error, with one message for the user, if an option or the scene is bad, a
/// call fails, the rows' pictures differ, or reloading makes ferry hold more and more. It is a
/// UsageError for an option, and Unavailable if no row can run. If only some rows fail, it throws
/// after it has written the results.
void run(const Options& options, std::ostream& out, std::ostream& progress);

}  // namespace ferry::tool::bench
