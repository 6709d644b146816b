// The rows that Vulkan has for each kind of workload.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "bench/selection.hpp"
#include "bench/vulkan/rig.hpp"
#include "bench/vulkan/row.hpp"

namespace ferry::tool::bench {

/// What a row can't do without. ferry splits its arrays and falls back to plain draws; the
/// baselines have no such code.
struct Needs {
  LiveSets live_sets = {};
  bool inline_blocks = false;
  bool push_descriptors = false;
  /// The bytes that each object takes of one storage array.
  std::uint32_t storage_stride = 0;
  /// All joints are in one storage array.
  bool joint_array = false;
  /// One call for all objects, even if they have several meshes.
  bool merged_draws = false;
  bool one_mesh = false;
  bool bindless = false;
  bool streaming_stores = false;
  bool allocation_per_material = false;
};

struct Entry {
  RowName name;
  /// How it works, in a few words.
  std::string method;
  std::function<std::unique_ptr<Row>(const Rig&)> make;
  Needs needs = {};
  bool in_matrix = false;
};

/// The first is hand/recipe, and the second ferry/auto.
std::vector<Entry> entries_of(const Workload& workload);

}  // namespace ferry::tool::bench
