#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "bench/frame.hpp"
#include "gpu/buffer.hpp"
#include "gpu/target.hpp"

// Only declared, so that the baselines see none of ferry.
namespace ferry::tool::host {
class Device;
}

namespace ferry::tool::bench {

/// What all rows share: the device, the workload's geometry and textures, the target and the
/// pipeline state.
class Rig {
 public:
  static constexpr VkExtent2D extent{picture_side, picture_side};

  /// Both must outlive the rig.
  Rig(const host::Device& host, const Workload& workload);

  [[nodiscard]] const host::Device& host() const { return host_; }
  [[nodiscard]] const gpu::Device& device() const { return device_; }
  [[nodiscard]] const Workload& workload() const { return workload_; }
  /// These two exist if the workload has materials.
  [[nodiscard]] VkImageView texture(std::uint32_t index) const { return textures_[index].view(); }
  [[nodiscard]] VkSampler sampler() const { return sampler_.get(); }

  [[nodiscard]] gpu::Owned<VkPipeline> make_pipeline(VkPipelineLayout layout,
                                                     std::span<const std::uint32_t> vertex,
                                                     std::span<const std::uint32_t> fragment) const;

  /// Begins the render pass, which clears, and binds the geometry.
  void begin_pass(VkCommandBuffer cmd) const;
  /// Begins the render pass for buffers that continue_pass() began.
  void begin_pass_of_secondaries(VkCommandBuffer cmd) const;
  /// Begins a secondary command buffer, and leaves it as begin_pass() does a primary one.
  void continue_pass(VkCommandBuffer secondary) const;
  /// The RGBA pixels of the last pass.
  [[nodiscard]] std::vector<std::uint8_t> read_pixels() const { return target_.read_pixels(); }

 private:
  void bind_geometry(VkCommandBuffer cmd) const;

  const host::Device& host_;
  const gpu::Device& device_;
  const Workload& workload_;
  gpu::Target target_;
  gpu::Buffer vertices_;
  gpu::Buffer indices_;
  std::vector<gpu::Image> textures_;
  gpu::Owned<VkSampler> sampler_;
};

}  // namespace ferry::tool::bench
