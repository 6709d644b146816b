// Applies skins and morph targets in a compute pass, so that every later pass draws plain vertices.
#pragma once

#include <ferry/vulkan/context.hpp>

#include "gpu/buffer.hpp"
#include "render/programs.hpp"
#include "render/tables.hpp"

namespace ferry::tool::render {

class Deformer {
 public:
  /// The pose's scene has deformations.
  Deformer(const gpu::Device& device, const vk::Context& context, const scene::Pose& start,
           std::span<const std::uint32_t> spirv = deform_file().spirv);

  /// Brings vertices() to `pose`, if they are not there. It records no barrier, as the passes of a
  /// gpu::Target are ordered with all that is outside them.
  void follow(const scene::Pose& pose, vk::Recorder& recorder);
  /// Says that what follow() last recorded will not be submitted.
  void abandon() { due_ = true; }
  [[nodiscard]] VkBuffer vertices() const { return vertices_.handle(); }

 private:
  vk::Program program_;
  gpu::Owned<VkPipeline> pipeline_;
  DeformTables<vk::AnyTable> tables_;
  gpu::Buffer vertices_;
  bool due_ = true;
};

}  // namespace ferry::tool::render
