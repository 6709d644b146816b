// A primitive's attributes as vertices.
#pragma once

#include <span>
#include <vector>

#include "scene/gltf/document.hpp"
#include "scene/scene.hpp"

namespace ferry::tool::scene::gltf {

/// How a node deforms its mesh. Either part may be empty.
struct Pose {
  std::span<const double> morph_weights;
  std::span<const glm::mat4> joints;  ///< Each takes the mesh to the world.
};

/// Requires a primitive that has positions.
[[nodiscard]] std::vector<Vertex> read_vertices(const tinygltf::Model& model,
                                                const tinygltf::Primitive& primitive,
                                                const Pose& pose);

}  // namespace ferry::tool::scene::gltf
