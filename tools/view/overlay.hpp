#pragma once

#include <imgui.h>
#include <ferry/ferry.hpp>

#include "gpu/target.hpp"
#include "host/device.hpp"

namespace ferry::tool::view {

/// Draws Dear ImGui's lists through ferry, with no buffer and no descriptor of its own. It has a
/// context to itself, so that the panel's figures are the scene's alone.
class Overlay {
 public:
  /// Builds the atlas of ImGui's fonts. The device must outlive it.
  explicit Overlay(const host::Device& device);

  /// What ImGui calls a texture. `texture` must live until record().
  [[nodiscard]] static ImTextureID id_of(vk::Texture& texture);
  [[nodiscard]] VkSampler sampler() const { return sampler_.get(); }

  /// Records a whole pass on `target`, which has the same format each time.
  void record(VkCommandBuffer cmd, FrameNumber frame, FrameNumber last_finished,
              const gpu::Target& target, const ImDrawData& lists);

 private:
  const gpu::Device& device_;
  vk::Context context_;
  vk::Program program_;
  gpu::Owned<VkPipeline> pipeline_;
  gpu::Owned<VkSampler> sampler_;
  gpu::Image atlas_;
  vk::Texture font_;
};

}  // namespace ferry::tool::view
