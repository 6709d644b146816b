#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "gpu/target.hpp"

namespace ferry::tool::bench {

/// The targets of a workload's shadow passes, and a way to read them back.
class ShadowMaps {
 public:
  /// `count` is at least 1. `sampler` must outlive the maps.
  ShadowMaps(const gpu::Device& device, std::uint32_t count, VkSampler sampler);

  [[nodiscard]] const gpu::Target& operator[](std::uint32_t pass) const { return maps_[pass]; }
  /// Appends the four bytes of each depth of each map, all of which must have been drawn.
  void read_into(std::vector<std::uint8_t>& bytes) const;

 private:
  const gpu::Device& device_;
  std::deque<gpu::Target> maps_;
  /// A shadow map can only be sampled, so it is read by drawing its bits here.
  gpu::Target bits_;
  gpu::Owned<VkDescriptorSetLayout> set_layout_;
  gpu::Owned<VkDescriptorPool> pool_;
  std::vector<VkDescriptorSet> sets_;
  gpu::Owned<VkPipelineLayout> layout_;
  gpu::Owned<VkPipeline> pipeline_;
};

}  // namespace ferry::tool::bench
