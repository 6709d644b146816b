// Which of Vulkan's rows a device can run.
#pragma once

#include <optional>
#include <vector>

#include "bench/vulkan/entries.hpp"

namespace ferry::tool::bench {

/// What a device allows, as far as it can rule a row out.
struct Capacity {
  std::uint32_t storage_range = 0;
  bool indirect = false;  ///< multiDrawIndirect and drawIndirectFirstInstance.
  /// How many descriptor sets the driver survives, if it has such a ceiling.
  std::optional<std::uint32_t> live_sets;
  bool inline_blocks = true;
  bool push_descriptors = true;
  std::uint32_t allocations = UINT32_MAX;
  /// The longest array of textures that a shader may index freely; 0 if it may not.
  std::uint32_t bindless_textures = UINT32_MAX;

  static Capacity of(const host::Device& host);
};

/// A candidate for each of entries_of(workload), in their order.
std::vector<Candidate> candidates_of(const Capacity& capacity, const Workload& workload);

}  // namespace ferry::tool::bench
