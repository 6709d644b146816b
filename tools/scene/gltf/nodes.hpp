// Where glTF's nodes stand in the world.
#pragma once

#include <vector>

#include <glm/mat4x4.hpp>

#include "scene/gltf/document.hpp"

namespace ferry::tool::scene::gltf {

class Nodes {
 public:
  /// Refuses nodes that don't form trees.
  explicit Nodes(const tinygltf::Model& model);

  /// The nodes of the default scene, or all of them in a file that has no scene.
  [[nodiscard]] std::vector<int> shown() const;
  /// Where a node's mesh is drawn: once, or once per instance.
  [[nodiscard]] std::vector<glm::dmat4> placements(int node) const;
  /// The joint matrices of a node's skin, or none. Its placements take their results to the world.
  [[nodiscard]] std::vector<glm::mat4> joints(int node) const;

 private:
  [[nodiscard]] glm::dvec3 anchor_of(int skin) const;
  [[nodiscard]] std::vector<int> roots() const;
  [[nodiscard]] std::vector<int> with_descendants(std::vector<int> nodes) const;

  const tinygltf::Model& model_;
  std::vector<int> parents_;
  std::vector<glm::dmat4> world_;
};

}  // namespace ferry::tool::scene::gltf
