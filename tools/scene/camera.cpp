#include "scene/camera.hpp"

#include <algorithm>
#include <cmath>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/matrix_inverse.hpp>

namespace ferry::tool::scene {
namespace {

constexpr glm::vec3 up{0, 1, 0};

/// With some size even where they are empty or one point.
Bounds solid_bounds(const Bounds& bounds) {
  if (bounds.empty()) return {glm::vec3(-1), glm::vec3(1)};
  if (bounds.low != bounds.high) return bounds;
  const float reach = std::max(1.0F, glm::length(bounds.low));
  return {bounds.low - reach, bounds.high + reach};
}

glm::vec3 direction_of(float yaw, float pitch) {
  return {std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch)};
}

glm::vec3 usual_direction(const glm::vec3& size) {
  const float depth = size.z / std::max({size.x, size.y, size.z});
  const float solidity = glm::smoothstep(0.15F, 0.7F, depth);
  const bool lengthwise = size.z > std::max(2 * size.x, size.y);  // such as an animal or a car
  const float yaw = glm::radians(lengthwise ? 60.0F : 35.0F) * solidity;
  return direction_of(yaw, glm::radians(22.0F) * solidity);
}

/// The way that most of the scene's surface faces, if there is one. Of two sides that are both
/// drawn, the one nearer to `preferred` counts.
std::optional<glm::vec3> front_of(const Scene& scene, const glm::dvec3& preferred) {
  glm::dvec3 facing(0);
  double area = 0;  // too large by up to the root of 3, for faces that lie askew
  for (const Object& object : scene.objects) {
    const Primitive& primitive = scene.primitives[object.primitive];
    const glm::dmat3 to_world = object.area_transform();
    const glm::dvec3 own = to_world * primitive.facing;
    const bool turned = scene.materials[object.material].double_sided && dot(own, preferred) < 0;
    facing += turned ? -own : own;
    for (int axis = 0; axis < 3; ++axis) area += length(to_world[axis]) * primitive.area[axis];
  }
  if (length(facing) <= area / 2) return std::nullopt;
  return normalize(facing);
}

/// The usual direction, unless that would show a flat scene from behind or nearly edge-on.
glm::vec3 direction_to_eye(const Scene& scene, const Bounds& bounds) {
  const glm::vec3 usual = usual_direction(bounds.size());
  const std::optional<glm::vec3> front = front_of(scene, usual);
  if (!front || dot(*front, usual) > 0.25F) return usual;
  constexpr float steepest = glm::radians(60.0F);
  const float level = std::hypot(front->x, front->z);
  return direction_of(level < 0.01F ? 0 : std::atan2(front->x, front->z),
                      std::clamp(std::atan2(front->y, level), -steepest, steepest));
}

Viewpoint viewpoint_around(const Scene& scene, const Bounds& bounds, float aspect) {
  constexpr float vertical_fov = glm::radians(30.0F);
  constexpr float filled = 0.9F;  // of the picture's width or height
  const glm::vec3 to_eye = direction_to_eye(scene, bounds);
  const glm::mat3 to_view(glm::lookAtRH(to_eye, glm::vec3(0), up));
  const float slope = std::tan(vertical_fov / 2) * filled;

  float distance = 0.6F * glm::length(bounds.size());
  for (const glm::vec3& corner : bounds.corners()) {
    const glm::vec3 seen = to_view * (corner - bounds.centre());
    const float reach = std::max(std::abs(seen.x) / aspect, std::abs(seen.y));
    distance = std::max(distance, seen.z + reach / slope);
  }
  return {bounds.centre() + to_eye * distance, bounds.centre(), vertical_fov};
}

Camera look_through(const Lens& lens, const Pose& pose, float aspect) {
  const glm::mat4 stance = pose.stance(lens.node);
  const glm::mat4 view = glm::affineInverse(stance);
  // Depth is spent only where the scene is. That clips the same, and makes an infinite lens finite.
  const Bounds seen = solid_bounds(pose.bounds()).transformed(view);
  const float margin = 0.01F * (glm::length(seen.size()) + std::abs(seen.low.z));
  float nearest = std::max(lens.nearest, -seen.high.z - margin);
  float farthest = std::min(lens.farthest, -seen.low.z + margin);
  if (nearest >= farthest) {  // there is nothing to see
    nearest = lens.nearest;
    farthest = std::min(lens.farthest, 2 * nearest + 1);
  }
  const float y = std::max(lens.half_size.y, lens.half_size.x / aspect);
  const float x = y * aspect;
  const glm::mat4 projection =
      lens.orthographic ? glm::orthoRH_ZO(-x, x, -y, y, nearest, farthest)
                        : glm::perspectiveRH_ZO(2 * std::atan(y), aspect, nearest, farthest);
  return {stance[3], -stance[2], projection * view, lens.orthographic};
}

}  // namespace

Viewpoint overview(const Scene& scene, float aspect) {
  return scene.viewpoint ? *scene.viewpoint
                         : viewpoint_around(scene, solid_bounds(scene.bounds), aspect);
}

Camera look_from(const Viewpoint& from, const Pose& pose, float aspect) {
  const glm::mat4 view = glm::lookAtRH(from.eye, from.target, up);
  const Bounds seen = solid_bounds(pose.bounds()).transformed(view);
  const float farthest = std::max(-seen.low.z * 1.1F, glm::distance(from.eye, from.target));
  const float nearest = std::max(-seen.high.z * 0.9F, farthest / 200);
  return {from.eye, glm::normalize(from.target - from.eye),
          glm::perspectiveRH_ZO(from.vertical_fov, aspect, nearest, farthest) * view};
}

Camera frame_scene(const Scene& scene, float aspect) {
  return look_from(overview(scene, aspect), Pose(scene), aspect);
}

Camera camera_of(const Pose& pose, float aspect) {
  const Scene& scene = pose.scene();
  return scene.lens ? look_through(*scene.lens, pose, aspect)
                    : look_from(overview(scene, aspect), pose, aspect);
}

glm::mat4 sun_view_projection(const Pose& pose) {
  const Bounds bounds = solid_bounds(pose.bounds());
  const glm::vec3 to_sun = glm::normalize(pose.lighting().to_sun);
  const glm::mat4 view =
      glm::lookAtRH(glm::vec3(0), -to_sun, std::abs(to_sun.y) < 0.99F ? up : glm::vec3(0, 0, 1));
  const Bounds seen = bounds.transformed(view);
  const float margin = 0.01F * glm::length(bounds.size());
  const glm::vec3 low = seen.low - margin;
  const glm::vec3 high = seen.high + margin;
  return glm::orthoRH_ZO(low.x, high.x, low.y, high.y, -high.z, -low.z) * view;
}

}  // namespace ferry::tool::scene
