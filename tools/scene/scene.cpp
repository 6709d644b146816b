#include "scene/scene.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace ferry::tool::scene {
namespace {

void include_triangle(Primitive& primitive, glm::dvec3 a, glm::dvec3 b, glm::dvec3 c) {
  const glm::dvec3 facing = cross(b - a, c - a) / 2.0;
  if (facing == glm::dvec3(0)) return;
  for (const glm::dvec3& corner : {a, b, c}) primitive.bounds.include(corner);
  primitive.facing += facing;
  primitive.area += abs(facing);
}

/// Whether they are parallel but for rounding, or one is zero.
bool span_no_area(const glm::dvec3& a, const glm::dvec3& b) {
  return length(cross(a, b)) <= 1e-6 * length(a) * length(b);
}

}  // namespace

bool Object::mirrored() const { return glm::determinant(glm::dmat3(transform)) < 0; }

glm::dmat3 Object::area_transform() const {
  // The cofactors are the inverse transpose times the determinant, and need no division.
  const glm::dmat3 m(transform);
  const glm::dmat3 cofactors(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
  return mirrored() ? -cofactors : cofactors;
}

glm::mat3 Object::normal_transform() const {
  const glm::dmat3 areas = area_transform();
  const double size = length(areas[0]) + length(areas[1]) + length(areas[2]);
  if (size == 0) return glm::mat3(1);
  return areas / size;
}

bool Object::collapses(const Bounds& own, Topology topology) const {
  glm::dmat3 edges(transform);
  if (own.empty() || edges == glm::dmat3(0)) return true;
  if (topology != Topology::triangles) return false;
  for (int axis = 0; axis < 3; ++axis) edges[axis] *= own.size()[axis];
  return span_no_area(edges[0], edges[1]) && span_no_area(edges[1], edges[2]) &&
         span_no_area(edges[2], edges[0]);
}

std::uint32_t Scene::add_primitive(Topology topology, std::uint32_t first_vertex,
                                   const std::vector<std::uint32_t>& primitive_indices) {
  Primitive primitive{.first_index = static_cast<std::uint32_t>(indices.size()),
                      .index_count = static_cast<std::uint32_t>(primitive_indices.size()),
                      .first_vertex = first_vertex,
                      .topology = topology};
  const auto position = [&](std::size_t i) {
    return vertices[first_vertex + primitive_indices[i]].position;
  };
  if (topology == Topology::triangles) {
    for (std::size_t i = 0; i + 2 < primitive_indices.size(); i += 3) {
      include_triangle(primitive, position(i), position(i + 1), position(i + 2));
    }
  } else {
    for (std::size_t i = 0; i < primitive_indices.size(); ++i)
      primitive.bounds.include(position(i));
  }
  indices.insert(indices.end(), primitive_indices.begin(), primitive_indices.end());
  primitives.push_back(primitive);
  return static_cast<std::uint32_t>(primitives.size() - 1);
}

void Scene::add_object(const Object& object) {
  bounds.include(primitives[object.primitive].bounds.transformed(object.transform));
  objects.push_back(object);
}

}  // namespace ferry::tool::scene
