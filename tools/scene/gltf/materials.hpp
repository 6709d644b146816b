// glTF's materials, textures and images as the scene's.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>

#include "scene/gltf/document.hpp"
#include "scene/scene.hpp"

namespace ferry::tool::scene::gltf {

/// Adds materials to a scene as objects ask for them, so that no unused image is decoded.
class Materials {
 public:
  Materials(const tinygltf::Model& model, Scene& scene) : model_(model), scene_(scene) {}

  /// The scene's index for the file's, where -1 is the default material.
  std::uint32_t index_of(int material);

 private:
  Material convert(const tinygltf::Material& source);
  template <class Info>
  std::optional<Texture> texture(const Info& info, bool srgb);
  std::uint32_t image(int source, bool srgb);
  std::uint32_t sampler(int source);

  const tinygltf::Model& model_;
  Scene& scene_;
  std::map<int, std::uint32_t> materials_;
  std::map<std::pair<int, bool>, std::uint32_t> images_;
  std::uint64_t texels_ = 0;
};

}  // namespace ferry::tool::scene::gltf
