#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bench/bench.hpp"
#include "bench/programs.hpp"
#include "bench/reloads.hpp"
#include "bench/turns.hpp"

namespace ferry::tool::bench {

/// One workload's results, and what the reader must know of it.
struct Report {
  std::string device;
  host::Api api = host::Api::vulkan;
  std::string workload;
  bool sorted = false;
  std::uint32_t objects = 0;
  std::size_t meshes = 0;
  std::size_t object_bytes = sizeof(Object);
  /// A line on what else the workload has, or nothing.
  std::string details;
  std::uint32_t threads = 1;
  std::uint32_t frames = 0;
  Results results;
  std::optional<Reloads> reloads;
  std::vector<std::string> notes;
};

/// Throws, with the counts, if any was higher after the last load than once it had settled.
void require_flat(const Reloads& reloads);

/// A table for people, with each row's ratios to the recipe and to the rows by hand.
std::string to_table(const Report& report);

/// One JSON object. A row that draws nothing has a `gpu_ms` of 0 and no `picture`; on a device
/// without timestamps, the others have a `gpu_ms` of null.
std::string to_json(const Report& report);

/// The table of one run of the matrix, without the explanations.
std::string to_matrix_table(const Report& report);
/// The end of the matrix: ferry's slowest rows against the recipe and against the rows by hand.
std::string worst_rows(std::span<const Report> reports);
/// One JSON object, with each report's under `runs`.
std::string to_json(std::span<const Report> reports);

/// The results of the workload "programs", for people and as one JSON object.
std::string to_table(const std::string& device, const ProgramCosts& costs);
std::string to_json(const std::string& device, const ProgramCosts& costs);

/// Throws if a row failed. The message names the first such row and its cause.
void require_no_failure(std::span<const Report> reports);

}  // namespace ferry::tool::bench
