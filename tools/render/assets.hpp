// A scene's geometry and textures on the GPU, and the values that its draws give to ferry.
#pragma once

#include <vector>

#include <ferry/vulkan/resources.hpp>

#include "gpu/buffer.hpp"
#include "gpu/image.hpp"
#include "render/values.hpp"
#include "scene/scene.hpp"

namespace ferry::tool::render {

/// A texture that the material lacks is a white stand-in.
struct MaterialParts {
  Surface surface;
  vk::Texture base_color;
  vk::Texture metallic_roughness;
  vk::Texture normal;
  vk::Texture occlusion;
  vk::Texture emissive;
};

/// It holds nothing of ferry's, so any number of renderers can share it.
class Assets {
 public:
  /// The device and the scene must outlive it.
  Assets(const gpu::Device& device, const scene::Scene& scene);

  [[nodiscard]] const scene::Scene& scene() const { return scene_; }
  [[nodiscard]] VkBuffer vertices() const { return vertices_.handle(); }
  [[nodiscard]] VkBuffer indices() const { return indices_.handle(); }
  /// In the scene's order.
  [[nodiscard]] const std::vector<MaterialParts>& materials() const { return materials_; }

 private:
  [[nodiscard]] vk::Texture texture(const std::optional<scene::Texture>& source) const;

  const scene::Scene& scene_;
  gpu::Buffer vertices_;
  gpu::Buffer indices_;
  std::vector<gpu::Image> images_;               // the scene's, then the stand-in
  std::vector<gpu::Owned<VkSampler>> samplers_;  // likewise
  std::vector<MaterialParts> materials_;
};

}  // namespace ferry::tool::render
