#include "scene/scene.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace ferry::tool::scene {

std::array<glm::vec3, 8> Bounds::corners() const {
  std::array<glm::vec3, 8> corners{};
  for (std::size_t i = 0; i < corners.size(); ++i) {
    corners[i] = {i & 1U ? high.x : low.x, i & 2U ? high.y : low.y, i & 4U ? high.z : low.z};
  }
  return corners;
}

Bounds Bounds::transformed(const glm::mat4& transform) const {
  Bounds moved;
  for (const glm::vec3& corner : corners()) moved.include(transform * glm::vec4(corner, 1));
  return moved;
}

void Bounds::include(const glm::vec3& point) {
  low = glm::min(low, point);
  high = glm::max(high, point);
}

bool Object::mirrored() const { return glm::determinant(glm::dmat3(transform)) < 0; }

glm::mat3 Object::normal_transform() const {
  // The cofactors are the inverse transpose times the determinant, and need no division.
  const glm::dmat3 m(transform);
  const glm::dmat3 cofactors(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
  const double size = length(cofactors[0]) + length(cofactors[1]) + length(cofactors[2]);
  if (size == 0) return glm::mat3(1);
  return cofactors / (mirrored() ? -size : size);
}

std::uint32_t Scene::add_primitive(Topology topology, std::uint32_t first_vertex,
                                   const std::vector<std::uint32_t>& primitive_indices) {
  Primitive primitive{.first_index = static_cast<std::uint32_t>(indices.size()),
                      .index_count = static_cast<std::uint32_t>(primitive_indices.size()),
                      .first_vertex = first_vertex,
                      .topology = topology};
  for (const std::uint32_t index : primitive_indices) {
    primitive.bounds.include(vertices[first_vertex + index].position);
  }
  indices.insert(indices.end(), primitive_indices.begin(), primitive_indices.end());
  primitives.push_back(primitive);
  return static_cast<std::uint32_t>(primitives.size() - 1);
}

void Scene::add_object(const Object& object) {
  const Bounds box = primitives[object.primitive].bounds.transformed(object.transform);
  bounds.include(box.low);
  bounds.include(box.high);
  objects.push_back(object);
}

}  // namespace ferry::tool::scene
