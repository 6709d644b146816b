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
  const tinygltf::Primitive* source;
};

/// A primitive's indices, checked, and with strips, fans and loops unrolled. It must have
/// positions.
[[nodiscard]] std::vector<std::uint32_t> list_indices(const tinygltf::Model& model,
                                                      const tinygltf::Primitive& primitive);
/// The size of that list, without reading it.
[[nodiscard]] std::uint64_t listed_index_count(const tinygltf::Model& model,
                                               const tinygltf::Primitive& primitive);
/// Whether it is of triangles that have no normals. Each then gets three vertices of its own.
[[nodiscard]] bool is_faceted(const tinygltf::Primitive& primitive);

/// Primitives that nothing bends share their vertices if these attributes and UVs are equal.
using VertexSource = std::pair<std::map<std::string, int>, UvSources>;

/// Adds meshes to a scene as nodes ask for them. The file must have passed check_geometry_limits().
class Meshes {
 public:
  Meshes(const tinygltf::Model& model, Scene& scene) : model_(model), scene_(scene) {}

  /// The parts of a node's mesh. Nodes that don't deform a mesh share its geometry.
  std::vector<Part> parts_of(const tinygltf::Node& node, std::span<const glm::mat4> joints);

 private:
  std::vector<Part> add_mesh(const tinygltf::Mesh& mesh, const Bend& bend);
  std::optional<std::uint32_t> add_primitive(const tinygltf::Primitive& primitive,
                                             const Bend& bend);
  std::uint32_t vertices_of(const tinygltf::Primitive& primitive, const Bend& bend);
  std::uint32_t add_flat_shaded(std::uint32_t first_vertex, std::vector<std::uint32_t>& indices);

  const tinygltf::Model& model_;
  Scene& scene_;
  std::map<int, std::vector<Part>> shared_meshes_;
  std::map<VertexSource, std::uint32_t> shared_vertices_;
};

}  // namespace ferry::tool::scene::gltf
