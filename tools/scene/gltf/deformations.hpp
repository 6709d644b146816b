// glTF's skins and morph targets as the motion's deformations.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "scene/gltf/limits.hpp"
#include "scene/gltf/vertices.hpp"

namespace ferry::tool::scene::gltf {

/// What holds a node's mesh: its skin, or else the node itself.
struct Carrier {
  std::uint32_t node = 0;
  glm::dmat4 transform{1};            ///< At rest.
  std::span<const glm::mat4> joints;  ///< At rest; none without a skin.
  bool moves = false;
  std::optional<std::uint32_t> skin;  ///< In the motion.
};

/// Adds skins, weights and shapes to a motion as nodes ask for them.
class Deformations {
 public:
  /// The motion has its hierarchy, its tracks and its moving nodes.
  Deformations(const tinygltf::Model& model, Motion& motion);

  /// Its joints last as long as this object does. Refuses a mesh that is too large to animate.
  Carrier carrier_of(int node);
  /// The deformation of one primitive of the carrier's mesh, unless the animation leaves its shape
  /// alone. It has positions and indices to draw.
  std::optional<std::uint32_t> add(const Carrier& carrier, const tinygltf::Primitive& primitive);

 private:
  struct RestingSkin {
    std::uint32_t index;
    glm::dmat4 transform;
    std::vector<glm::mat4> joints;
    bool moves;
  };
  using Attributes = std::map<std::string, int>;
  /// Attributes, targets, UV sets, the skin's length, and the indices and mode if it is faceted.
  using ShapeKey =
      std::tuple<Attributes, std::vector<Attributes>, UvSources, std::size_t, int, int>;

  [[nodiscard]] bool bends(const Carrier& carrier, const tinygltf::Primitive& primitive) const;
  void count_mesh(const Carrier& carrier);
  RestingSkin add_skin(int skin);
  Range weights_of(std::uint32_t node);
  std::uint32_t shape_of(const tinygltf::Primitive& primitive, std::size_t joint_count);

  const tinygltf::Model& model_;
  Motion& motion_;
  std::vector<bool> moves_;   // of each node
  std::vector<bool> morphs_;  // likewise
  std::map<int, RestingSkin> skins_;
  std::map<ShapeKey, std::uint32_t> shapes_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> added_;  // by node and shape
  Tally vertices_{deformed_vertex_limit};
  Tally joints_{joint_limit};
  Tally weights_{weight_limit};
  Tally displacements_{morph_limit};
};

}  // namespace ferry::tool::scene::gltf
