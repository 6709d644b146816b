// From the flags to what is drawn, on any API.
#pragma once

#include "bench/bench.hpp"
#include "bench/report.hpp"

namespace ferry::tool::bench {

struct Plan {
  Workload workload;
  /// All of it that is known before a row is chosen.
  Report report;
  Schedule schedule;
  std::uint32_t reloads = 0;
};

/// The workload that the options name; "objects" for a scene. Throws if the catalog lacks it.
const WorkloadSpec& spec_of(const Options& options);

/// Throws if an option is out of range. It needs no device.
void require_valid(const Options& options);

/// Throws if the scene is bad.
Plan make_plan(const Options& options, const std::string& device, bool on_cpu);

}  // namespace ferry::tool::bench
