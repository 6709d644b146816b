// Decides which geometry the nodes of a glTF file share, and counts it against the limits.
#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "scene/gltf/document.hpp"
#include "scene/gltf/nodes.hpp"

namespace ferry::tool::scene::gltf {

/// The geometry that a scene will hold. Nodes share a mesh unless they skin it or give it morph
/// weights. Primitives that nothing bends share their vertices if they read the same data.
struct Census {
  struct Primitive {
    const tinygltf::Primitive* source;
    /// Primitives with the same number, which is below `vertex_sets`, share their vertices.
    std::size_t vertex_set;
  };

  /// Each mesh to be built, as its primitives that have positions. glTF says to skip the others.
  std::vector<std::vector<Primitive>> meshes;
  /// For each shown node that has a mesh, its place in `meshes`.
  std::map<int, std::size_t> mesh_of_node;
  std::size_t vertex_sets = 0;
};

/// Refuses a scene whose meshes and objects would pass a limit. It goes by the accessors' counts
/// and reads no data, so it can run before any is decompressed.
[[nodiscard]] Census take_census(const tinygltf::Model& model, const Nodes& nodes);

}  // namespace ferry::tool::scene::gltf
