#include "scene/camera.hpp"

#include <algorithm>
#include <cmath>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

namespace ferry::tool::scene {
namespace {

constexpr glm::vec3 up{0, 1, 0};

/// The scene's bounds, with some size even where it is empty or one point.
Bounds solid_bounds(const Scene& scene) {
  if (scene.bounds.empty()) return {glm::vec3(-1), glm::vec3(1)};
  if (scene.bounds.low != scene.bounds.high) return scene.bounds;
  const float reach = std::max(1.0F, glm::length(scene.bounds.low));
  return {scene.bounds.low - reach, scene.bounds.high + reach};
}

glm::vec3 direction_to_eye(const glm::vec3& size) {
  const float depth = size.z / std::max({size.x, size.y, size.z});
  const float solidity = glm::smoothstep(0.15F, 0.7F, depth);
  const bool lengthwise = size.z > std::max(2 * size.x, size.y);  // such as an animal or a car
  const float yaw = glm::radians(lengthwise ? 60.0F : 35.0F) * solidity;
  const float pitch = glm::radians(22.0F) * solidity;
  return {std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch)};
}

Viewpoint viewpoint_around(const Bounds& bounds, float aspect) {
  constexpr float vertical_fov = glm::radians(30.0F);
  constexpr float filled = 0.9F;  // of the picture's width or height
  const glm::vec3 to_eye = direction_to_eye(bounds.size());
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

}  // namespace

Camera frame_scene(const Scene& scene, float aspect) {
  const Bounds bounds = solid_bounds(scene);
  const Viewpoint from = scene.viewpoint ? *scene.viewpoint : viewpoint_around(bounds, aspect);
  const glm::mat4 view = glm::lookAtRH(from.eye, from.target, up);
  const Bounds seen = bounds.transformed(view);
  const float farthest = -seen.low.z * 1.1F;
  const float nearest = std::max(-seen.high.z * 0.9F, farthest / 200);
  return {from.eye, glm::normalize(from.target - from.eye),
          glm::perspectiveRH_ZO(from.vertical_fov, aspect, nearest, farthest) * view};
}

glm::mat4 sun_view_projection(const Scene& scene) {
  const Bounds bounds = solid_bounds(scene);
  const glm::mat4 view = glm::lookAtRH(glm::vec3(0), -scene.lighting.to_sun, up);
  const Bounds seen = bounds.transformed(view);
  const float margin = 0.01F * glm::length(bounds.size());
  const glm::vec3 low = seen.low - margin;
  const glm::vec3 high = seen.high + margin;
  return glm::orthoRH_ZO(low.x, high.x, low.y, high.y, -high.z, -low.z) * view;
}

}  // namespace ferry::tool::scene
