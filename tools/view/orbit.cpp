#include "view/orbit.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <glm/geometric.hpp>

namespace ferry::tool::view {

scene::Viewpoint orbit_from(const scene::Lens& lens, const scene::Pose& pose, float aspect) {
  const glm::mat4 stance = pose.stance(lens.node);
  const glm::vec3 eye(stance[3]);
  const glm::vec3 forward(-stance[2]);
  const scene::Bounds& bounds = pose.bounds();
  const float size = bounds.empty() ? 0 : length(bounds.size());
  const float depth = size > 0 ? std::max(dot(bounds.centre() - eye, forward), size / 10) : 1;
  const glm::vec3 target = eye + forward * depth;
  const float half_height = std::max(lens.half_size.y, lens.half_size.x / aspect);
  if (!lens.orthographic) return orbited({eye, target, 2 * std::atan(half_height)}, {0, 0});
  constexpr float slope = 0.2F;  // a long lens, from where it shows as much
  return orbited({target - forward * (half_height / slope), target, 2 * std::atan(slope)}, {0, 0});
}

scene::Viewpoint orbited(const scene::Viewpoint& from, glm::vec2 drag) {
  constexpr float half_turn = std::numbers::pi_v<float>;
  constexpr float steepest = half_turn * 0.495F;
  const glm::vec3 arm = from.eye - from.target;
  const float yaw = std::atan2(arm.x, arm.z) - drag.x * half_turn;
  const float pitch = std::clamp(std::atan2(arm.y, std::hypot(arm.x, arm.z)) + drag.y * half_turn,
                                 -steepest, steepest);
  const glm::vec3 to_eye{std::sin(yaw) * std::cos(pitch), std::sin(pitch),
                         std::cos(yaw) * std::cos(pitch)};
  return {from.target + to_eye * length(arm), from.target, from.vertical_fov};
}

scene::Viewpoint panned(const scene::Viewpoint& from, glm::vec2 drag) {
  const glm::vec3 arm = from.eye - from.target;
  const glm::vec3 right = normalize(cross(glm::vec3(0, 1, 0), arm));
  const glm::vec3 above = cross(normalize(arm), right);
  const float height = 2 * length(arm) * std::tan(from.vertical_fov / 2);
  const glm::vec3 shift = (above * drag.y - right * drag.x) * height;
  return {from.eye + shift, from.target + shift, from.vertical_fov};
}

scene::Viewpoint zoomed(const scene::Viewpoint& from, float notches, const scene::Bounds& bounds) {
  const glm::vec3 arm = from.eye - from.target;
  const float now = length(arm);
  const float size = bounds.empty() ? 0 : length(bounds.size());
  const float reach = size > 0 ? size : now;
  const float next = std::clamp(now * std::pow(0.85F, notches), std::min(now, reach / 100),
                                std::max(now, reach * 20));
  return {from.target + arm * (next / now), from.target, from.vertical_fov};
}

}  // namespace ferry::tool::view
