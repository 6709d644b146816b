// glTF's materials, textures and images as the scene's.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>

#include "scene/gltf/document.hpp"
#include "scene/gltf/vertices.hpp"
#include "scene/scene.hpp"

namespace ferry::tool::scene::gltf {

/// The sets of texture coordinates that a material reads, where -1 is the default material. Refuses
/// one that reads more than two.
[[nodiscard]] UvSources uv_sources_of(const tinygltf::Model& model, int material);

/// Adds materials to a scene as objects ask for them, so that no unused image is read.
class Materials {
 public:
  Materials(const tinygltf::Model& model, Files& files, Scene& scene)
      : model_(model), files_(files), scene_(scene) {}

  /// The scene's index for the file's, where -1 is the default material.
  std::uint32_t index_of(int material);
  /// All that index_of() has been asked, and its answers.
  [[nodiscard]] const std::map<int, std::uint32_t>& indices() const { return materials_; }

 private:
  Material convert(int material);
  template <class Info>
  std::optional<Texture> texture(const Info& info, bool srgb, UvSources uvs);
  std::uint32_t image(int source, bool srgb);
  std::uint32_t sampler(int source);

  const tinygltf::Model& model_;
  Files& files_;
  Scene& scene_;
  std::map<int, std::uint32_t> materials_;
  std::map<std::pair<int, bool>, std::uint32_t> images_;
  std::uint64_t texels_ = 0;
};

}  // namespace ferry::tool::scene::gltf
