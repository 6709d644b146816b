// Which rows Vulkan has, and which of them a device can run.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bench/rig.hpp"
#include "bench/row.hpp"
#include "bench/selection.hpp"

namespace ferry::tool::bench {

struct Entry {
  RowName name;
  /// How it works, in a few words.
  std::string method;
  std::function<std::unique_ptr<Row>(const Rig&)> make;
  LiveSets live_sets = {};
};

/// What a device allows, as far as it can rule a row out.
struct Capacity {
  std::uint32_t storage_range = 0;
  bool indirect = false;  ///< multiDrawIndirect and drawIndirectFirstInstance.
  /// How many descriptor sets the driver survives, if it has such a ceiling.
  std::optional<std::uint32_t> live_sets;
  bool inline_blocks = true;
  bool push_descriptors = true;
  std::uint32_t allocations = UINT32_MAX;

  static Capacity of(const host::Device& host);
};

struct Lineup {
  std::vector<Entry> entries;
  std::vector<LeftOut> left_out;
};

/// The recipe, and the rows that `filter` names (see Options::rows). Throws on an unknown name.
Lineup choose_rows(const Capacity& capacity, const Workload& workload,
                   std::span<const std::string> filter);

}  // namespace ferry::tool::bench
