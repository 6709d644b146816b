// Where glTF's nodes stand in the world.
#pragma once

#include <span>
#include <vector>

#include <glm/mat4x4.hpp>

#include "scene/gltf/document.hpp"
#include "scene/hierarchy.hpp"
#include "scene/track.hpp"

namespace ferry::tool::scene::gltf {

class Nodes {
 public:
  /// Refuses nodes that don't form trees.
  explicit Nodes(const tinygltf::Model& model);

  /// The nodes of the default scene, or all of them in a file that has no scene.
  [[nodiscard]] std::vector<int> shown() const;
  /// At rest, in the file's order.
  [[nodiscard]] const Hierarchy& hierarchy() const { return hierarchy_; }
  /// Where a node's mesh is drawn within the node: once, or once per instance. The file must have
  /// passed check_geometry_limits().
  [[nodiscard]] std::vector<glm::dmat4> instances(int node) const;
  /// How many those are, without reading them.
  [[nodiscard]] std::size_t instance_count(int node) const;
  /// The nodes that `tracks` move, themselves or by an ancestor. Parents come before children.
  [[nodiscard]] std::vector<std::uint32_t> moved_by(std::span<const Track> tracks) const;

 private:
  [[nodiscard]] std::vector<int> roots() const;
  [[nodiscard]] std::vector<int> with_descendants(std::vector<int> nodes) const;

  const tinygltf::Model& model_;
  std::vector<int> parents_;
  Hierarchy hierarchy_;
};

}  // namespace ferry::tool::scene::gltf
