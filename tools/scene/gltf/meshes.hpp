// glTF's meshes as the scene's primitives.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "scene/gltf/document.hpp"
#include "scene/gltf/vertices.hpp"
#include "scene/scene.hpp"

namespace ferry::tool::scene::gltf {

/// One primitive of a mesh.
struct Part {
  std::uint32_t primitive;  ///< In the scene.
  int material;             ///< In the file; -1 for the default.
};

/// Adds meshes to a scene as nodes ask for them.
class Meshes {
 public:
  Meshes(const tinygltf::Model& model, Scene& scene) : model_(model), scene_(scene) {}

  /// The parts of a node's mesh. Nodes that don't deform a mesh share its geometry.
  std::vector<Part> parts_of(const tinygltf::Node& node, std::span<const glm::mat4> joints);

 private:
  std::vector<Part> add_mesh(const tinygltf::Mesh& mesh, const Pose& pose);
  std::optional<std::uint32_t> add_primitive(const tinygltf::Primitive& primitive,
                                             const Pose& pose);
  std::uint32_t vertices_of(const tinygltf::Primitive& primitive, const Pose& pose);
  std::uint32_t add_flat_shaded(std::uint32_t first_vertex, std::vector<std::uint32_t>& indices);

  const tinygltf::Model& model_;
  Scene& scene_;
  std::map<int, std::vector<Part>> shared_meshes_;
  using Attributes = std::map<std::string, int>;
  std::map<std::pair<Attributes, UvSources>, std::uint32_t> shared_vertices_;
};

}  // namespace ferry::tool::scene::gltf
