// A primitive's attributes as vertices.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "scene/gltf/document.hpp"
#include "scene/scene.hpp"

namespace ferry::tool::scene::gltf {

/// How a node deforms its mesh. Either part may be empty.
struct Bend {
  std::span<const double> morph_weights;
  std::span<const glm::mat4> joints;
};

/// The n of the TEXCOORD_n that fills Vertex::uv0, and of the one that fills Vertex::uv1.
using UvSources = std::pair<int, int>;

/// These require a primitive that has positions.
[[nodiscard]] std::size_t vertex_count_of(const tinygltf::Model& model,
                                          const tinygltf::Primitive& primitive);
[[nodiscard]] std::vector<Vertex> read_vertices(const tinygltf::Model& model,
                                                const tinygltf::Primitive& primitive,
                                                const Bend& bend, UvSources uvs);
/// Appends to the motion's vertices, influences and displacements. `joint_count` is 0 without a
/// skin.
void read_shape(const tinygltf::Model& model, const tinygltf::Primitive& primitive,
                std::size_t joint_count, UvSources uvs, Motion& motion);

/// How many of JOINTS_0, JOINTS_1 and so on the primitive has.
[[nodiscard]] std::size_t joint_sets_of(const tinygltf::Primitive& primitive);

}  // namespace ferry::tool::scene::gltf
