// A scene's geometry and textures on the GPU, and the values that its draws give to ferry.
#pragma once

#include <vector>

#include <ferry/mesh.hpp>
#include <ferry/vulkan/resources.hpp>

#include "gpu/buffer.hpp"
#include "gpu/image.hpp"
#include "render/blocks.hpp"
#include "scene/scene.hpp"

namespace ferry::tool::render {

/// A texture that the material lacks is a white stand-in.
struct Material {
  Surface surface;
  vk::Texture base_color;
  vk::Texture metallic_roughness;
  vk::Texture normal;
  vk::Texture occlusion;
  vk::Texture emissive;
};

struct Thing {
  Mesh mesh;
  Object object;
};

class Assets {
 public:
  Assets(const gpu::Device& device, const scene::Scene& scene);

  [[nodiscard]] VkBuffer vertices() const { return vertices_.handle(); }
  [[nodiscard]] VkBuffer indices() const { return indices_.handle(); }
  /// These take the scene's indices of materials and objects.
  [[nodiscard]] const Material& material(std::uint32_t index) const { return materials_[index]; }
  [[nodiscard]] const Thing& thing(std::uint32_t index) const { return things_[index]; }

 private:
  [[nodiscard]] vk::Texture texture(const std::optional<scene::Texture>& source) const;

  gpu::Buffer vertices_;
  gpu::Buffer indices_;
  std::vector<gpu::Image> images_;               // the scene's, then the stand-in
  std::vector<gpu::Owned<VkSampler>> samplers_;  // likewise
  std::vector<Material> materials_;
  std::vector<Thing> things_;
};

}  // namespace ferry::tool::render
