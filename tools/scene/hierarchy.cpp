#include "scene/hierarchy.hpp"

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

namespace ferry::tool::scene {

glm::dmat4 Trs::matrix() const {
  const glm::dquat turn =
      glm::normalize(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z));
  return glm::scale(glm::translate(glm::dmat4(1), translation) * glm::mat4_cast(turn), scale);
}

void Hierarchy::place(std::uint32_t node) {
  Node& own = nodes[node];
  const glm::dmat4 local = own.matrix ? *own.matrix : own.parts.matrix();
  own.world = own.parent ? nodes[*own.parent].world * local : local;
}

glm::dmat4 Hierarchy::pose_skin(const Skin& skin, std::span<glm::mat4> joints) const {
  const glm::dvec3 anchor = nodes[skin.joints.front()].world[3];
  const glm::dmat4 to_anchor = glm::translate(glm::dmat4(1), -anchor);
  int mirroring = 0;  // less those that don't
  for (std::size_t i = 0; i < joints.size(); ++i) {
    joints[i] = to_anchor * nodes[skin.joints[i]].world * glm::dmat4(skin.inverse_binds[i]);
    const double volume = glm::determinant(glm::dmat3(joints[i]));
    if (volume != 0) mirroring += volume < 0 ? 1 : -1;
  }
  const glm::dmat4 from_anchor = glm::translate(glm::dmat4(1), anchor);
  if (mirroring <= 0) return from_anchor;
  const glm::mat4 mirror = glm::scale(glm::mat4(1), {-1, 1, 1});
  for (glm::mat4& joint : joints) joint = mirror * joint;
  return from_anchor * glm::dmat4(mirror);
}

}  // namespace ferry::tool::scene
