#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bench/reloads.hpp"
#include "bench/turns.hpp"

namespace ferry::tool::bench {

struct Report {
  std::string device;
  std::string workload;
  std::uint32_t objects = 0;
  std::size_t meshes = 0;
  std::size_t object_bytes = sizeof(Object);
  /// A line on what else the workload has, or nothing.
  std::string details;
  std::uint32_t threads = 1;
  std::uint32_t frames = 0;
  std::vector<Measurement> rows;
  std::optional<Reloads> reloads;
  std::vector<LeftOut> left_out;
  std::vector<std::string> notes;
};

/// Throws, with the counts, if any was higher after the last load than once it had settled.
void require_flat(const Reloads& reloads);

/// A table for people, with each row's ratios to the recipe and to the same route by hand.
std::string to_table(const Report& report);

/// One JSON object. A row that draws nothing has a `gpu_ms` of 0 and no `picture`; on a device
/// without timestamps, the others have a `gpu_ms` of null.
std::string to_json(const Report& report);

}  // namespace ferry::tool::bench
