// Nodes within nodes, and the skins that hang on them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <glm/mat4x4.hpp>

#include "scene/shape.hpp"

namespace ferry::tool::scene {

struct Trs {
  glm::dvec3 translation{0};
  glm::dvec4 rotation{0, 0, 0, 1};  ///< A quaternion of any length, with w last.
  glm::dvec3 scale{1};

  [[nodiscard]] glm::dmat4 matrix() const;
};

struct Node {
  std::optional<std::uint32_t> parent;
  Trs parts;
  std::optional<glm::dmat4> matrix;  ///< Stands in for `parts`.
  glm::dmat4 world{1};
  Range weights;  ///< Of Motion::weights, if the animation bends the node's mesh.
};

struct Skin {
  std::vector<std::uint32_t> joints;  ///< At least one node.
  std::vector<glm::mat4> inverse_binds;
  std::uint32_t first_joint = 0;  ///< Among the joints of all the motion's skins.
};

struct Hierarchy {
  std::vector<Node> nodes;

  /// Works out Node::world, from that of the parent.
  void place(std::uint32_t node);

  /// Fills in a matrix for each joint, and returns what takes their results to the world. Skinned
  /// vertices are floats, so they count from a point near them: the first joint. If most joints
  /// mirror, the result does so in their place, which turns the winding round.
  glm::dmat4 pose_skin(const Skin& skin, std::span<glm::mat4> joints) const;
};

}  // namespace ferry::tool::scene
