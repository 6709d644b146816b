// A scene's geometry and textures on the GPU.
#pragma once

#include <optional>
#include <vector>

#include "render/values.hpp"
#include "wgpu/texture.hpp"

namespace ferry::tool::render::on_webgpu {

/// It holds nothing of ferry's, so any number of renderers can share it.
class Assets {
 public:
  /// The scene must outlive it.
  Assets(const wgpu::Device& device, const scene::Scene& scene);

  [[nodiscard]] const scene::Scene& scene() const { return scene_; }
  [[nodiscard]] WGPUBuffer vertices() const { return vertices_.get(); }
  [[nodiscard]] WGPUBuffer indices() const { return indices_.get(); }
  /// These two give a white stand-in for a texture that a material lacks.
  [[nodiscard]] WGPUTextureView view(const std::optional<scene::Texture>& texture) const {
    return (texture ? images_[texture->image] : images_.back()).view();
  }
  [[nodiscard]] WGPUSampler sampler(const std::optional<scene::Texture>& texture) const {
    return (texture ? samplers_[texture->sampler] : samplers_.back()).get();
  }

 private:
  const scene::Scene& scene_;
  wgpu::Owned<WGPUBuffer> vertices_;
  wgpu::Owned<WGPUBuffer> indices_;
  std::vector<wgpu::Texture> images_;               // the scene's, then the stand-in
  std::vector<wgpu::Owned<WGPUSampler>> samplers_;  // likewise
};

}  // namespace ferry::tool::render::on_webgpu
