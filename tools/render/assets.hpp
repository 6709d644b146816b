// A scene's geometry and textures on the GPU.
#pragma once

#include <vector>

#include <ferry/vulkan/resources.hpp>

#include "gpu/buffer.hpp"
#include "gpu/image.hpp"
#include "render/values.hpp"
#include "scene/scene.hpp"

namespace ferry::tool::render {

/// It holds nothing of ferry's, so any number of renderers can share it.
class Assets {
 public:
  /// The device and the scene must outlive it.
  Assets(const gpu::Device& device, const scene::Scene& scene);

  [[nodiscard]] const scene::Scene& scene() const { return scene_; }
  [[nodiscard]] VkBuffer vertices() const { return vertices_.handle(); }
  [[nodiscard]] VkBuffer indices() const { return indices_.handle(); }
  /// A white stand-in for one that a material lacks.
  [[nodiscard]] vk::Texture texture(const std::optional<scene::Texture>& source) const;

 private:
  const scene::Scene& scene_;
  gpu::Buffer vertices_;
  gpu::Buffer indices_;
  std::vector<gpu::Image> images_;               // the scene's, then the stand-in
  std::vector<gpu::Owned<VkSampler>> samplers_;  // likewise
};

}  // namespace ferry::tool::render
