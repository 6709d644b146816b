#include "scene/geometry.hpp"

#include <algorithm>

#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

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

void Bounds::include(const Bounds& other) {
  low = glm::min(low, other.low);
  high = glm::max(high, other.high);
}

bool is_within_reach(const Bounds& bounds, const glm::mat4& transform) {
  return std::ranges::all_of(bounds.corners(), [&](const glm::vec3& corner) {
    return all(lessThanEqual(abs(transform * glm::vec4(corner, 1)), glm::vec4(longest_reach)));
  });
}

}  // namespace ferry::tool::scene
