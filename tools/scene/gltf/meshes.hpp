// glTF's meshes as the scene's primitives.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "scene/gltf/census.hpp"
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

/// The node's own morph weights, or else those of its mesh.
[[nodiscard]] std::span<const double> morph_weights_of(const tinygltf::Model& model,
                                                       const tinygltf::Node& node);

/// Adds the meshes of a census to a scene as nodes ask for them.
class Meshes {
 public:
  Meshes(const tinygltf::Model& model, const Census& census, Scene& scene)
      : model_(model),
        census_(census),
        scene_(scene),
        parts_(census.meshes.size()),
        first_vertices_(census.vertex_sets) {}

  /// The parts of a shown node's mesh.
  const std::vector<Part>& parts_of(int node, std::span<const glm::mat4> joints);

 private:
  std::optional<std::uint32_t> add_primitive(const Census::Primitive& counted, const Bend& bend);
  std::uint32_t vertices_of(const Census::Primitive& counted, const Bend& bend);
  std::uint32_t add_flat_shaded(std::uint32_t first_vertex, std::vector<std::uint32_t>& indices);

  const tinygltf::Model& model_;
  const Census& census_;
  Scene& scene_;
  /// These have a value for each mesh and each vertex set of the census that the scene has so far.
  std::vector<std::optional<std::vector<Part>>> parts_;
  std::vector<std::optional<std::uint32_t>> first_vertices_;
};

}  // namespace ferry::tool::scene::gltf
