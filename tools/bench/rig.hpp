#pragma once

#include <cstdint>
#include <span>

#include "bench/workload.hpp"
#include "gpu/buffer.hpp"
#include "gpu/target.hpp"

namespace ferry::tool::bench {

/// What all rows share: the device, the workload's geometry, the target and the pipeline state.
class Rig {
 public:
  static constexpr VkExtent2D extent{2048, 2048};

  /// Both must outlive the rig.
  Rig(const gpu::Device& device, const Workload& workload);

  [[nodiscard]] const gpu::Device& device() const { return device_; }
  [[nodiscard]] const Workload& workload() const { return workload_; }

  [[nodiscard]] gpu::Owned<VkPipeline> make_pipeline(VkPipelineLayout layout,
                                                     std::span<const std::uint32_t> vertex,
                                                     std::span<const std::uint32_t> fragment) const;

  /// Begins the render pass, which clears, and binds the geometry.
  void begin_pass(VkCommandBuffer cmd) const;
  /// The RGBA pixels of the last pass.
  [[nodiscard]] std::vector<std::uint8_t> read_pixels() const { return target_.read_pixels(); }

 private:
  const gpu::Device& device_;
  const Workload& workload_;
  gpu::Target target_;
  gpu::Buffer vertices_;
  gpu::Buffer indices_;
};

}  // namespace ferry::tool::bench
