#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "bench/frame.hpp"
#include "bench/vulkan/shadow_maps.hpp"
#include "gpu/buffer.hpp"
#include "gpu/target.hpp"

// Only declared, so that the baselines see none of ferry.
namespace ferry::tool::host {
class Device;
}

namespace ferry::tool::bench {

/// What does not depend on the workload, so that the runs of a matrix make it once.
class Fixtures {
 public:
  /// `validated` says that the device has the validation layer.
  Fixtures(const gpu::Device& device, bool validated);

 private:
  friend class Rig;

  bool validated_;
  gpu::Target target_;
  gpu::Owned<VkSampler> sampler_;
  /// As many as any workload has needed so far.
  std::vector<gpu::Image> textures_;
};

/// What all rows share: the device, the workload's geometry and textures, the targets and the
/// pipeline state.
class Rig {
 public:
  static constexpr VkExtent2D extent{picture_side, picture_side};

  /// The first two must outlive the rig. Without `fixtures`, it makes its own.
  Rig(const host::Device& host, const Workload& workload, std::shared_ptr<Fixtures> fixtures = {});

  [[nodiscard]] const host::Device& host() const { return host_; }
  [[nodiscard]] const gpu::Device& device() const { return device_; }
  [[nodiscard]] const Workload& workload() const { return workload_; }
  [[nodiscard]] bool validated() const { return fixtures_->validated_; }
  [[nodiscard]] const std::vector<VkBuffer>& vertex_buffers() const { return vertex_handles_; }
  [[nodiscard]] VkImageView texture(std::uint32_t index) const {
    return fixtures_->textures_[index].view();
  }
  [[nodiscard]] VkSampler sampler() const { return fixtures_->sampler_.get(); }

  [[nodiscard]] gpu::Owned<VkPipeline> make_pipeline(VkPipelineLayout layout,
                                                     std::span<const std::uint32_t> vertex,
                                                     std::span<const std::uint32_t> fragment) const;
  [[nodiscard]] gpu::Owned<VkPipeline> make_shadow_pipeline(
      VkPipelineLayout layout, std::span<const std::uint32_t> vertex) const;

  /// Begins the colour pass, which clears, and binds the indices and the first vertex buffer.
  void begin_pass(VkCommandBuffer cmd) const;
  /// The same for a shadow pass.
  void begin_shadow_pass(VkCommandBuffer cmd, std::uint32_t pass) const;
  /// Begins the render pass for buffers that continue_pass() began.
  void begin_pass_of_secondaries(VkCommandBuffer cmd) const;
  /// Begins a secondary command buffer, and leaves it as begin_pass() does a primary one.
  void continue_pass(VkCommandBuffer secondary) const;
  /// The RGBA pixels of the last colour pass, and then the depths of any shadow maps.
  [[nodiscard]] std::vector<std::uint8_t> read_pixels() const;

 private:
  void bind_geometry(VkCommandBuffer cmd) const;

  const host::Device& host_;
  const gpu::Device& device_;
  const Workload& workload_;
  std::shared_ptr<Fixtures> fixtures_;
  const gpu::Target& target_;
  std::vector<gpu::Buffer> vertices_;
  std::vector<VkBuffer> vertex_handles_;
  gpu::Buffer indices_;
  std::optional<ShadowMaps> shadow_maps_;
};

}  // namespace ferry::tool::bench
