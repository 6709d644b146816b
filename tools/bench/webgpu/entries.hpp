// The rows that WebGPU has for each kind of workload.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "bench/selection.hpp"
#include "bench/webgpu/rig.hpp"

namespace ferry::tool::bench::on_webgpu {

struct Entry {
  Candidate candidate;
  /// How it works, in a few words.
  std::string method;
  std::function<std::unique_ptr<Row>(const Rig&)> make;
};

/// The first is hand/recipe, and the second ferry/auto. There are none for a workload that WebGPU
/// can't express.
std::vector<Entry> entries_of(const wgpu::Device& device, const Workload& workload);

}  // namespace ferry::tool::bench::on_webgpu
