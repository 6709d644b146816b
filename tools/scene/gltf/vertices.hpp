// A primitive's attributes as vertices.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "scene/gltf/document.hpp"
#include "scene/scene.hpp"

namespace ferry::tool::scene::gltf {

/// How a node deforms its mesh. Either part may be empty.
struct Pose {
  std::span<const double> morph_weights;
  std::span<const glm::mat4> joints;
};

/// The n of the TEXCOORD_n that fills Vertex::uv0, and of the one that fills Vertex::uv1.
using UvSources = std::pair<int, int>;

/// Requires a primitive that has positions.
[[nodiscard]] std::vector<Vertex> read_vertices(const tinygltf::Model& model,
                                                const tinygltf::Primitive& primitive,
                                                const Pose& pose, UvSources uvs);

}  // namespace ferry::tool::scene::gltf
