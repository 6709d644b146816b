// Where a scene is seen from, by the eye and by the sun.
#pragma once

#include "scene/pose.hpp"

namespace ferry::tool::scene {

struct Camera {
  glm::vec3 eye{0};
  glm::vec3 forward{0, 0, -1};
  /// From the world to clip space, where +Y is up and depth runs from 0 (near) to 1.
  glm::mat4 view_projection{1};
  bool orthographic = false;
};

/// The scene's own viewpoint, or else one that shows all of it, throughout its animation, in a
/// picture of this width over height: head-on for a scene that is flat like a chart, from above and
/// aside for a solid one. A scene whose faces mostly look one way is seen from that side.
[[nodiscard]] Viewpoint overview(const Scene& scene, float aspect);

/// Its depth range holds all of `pose` that is not very near the eye. +Y is up in the picture, so
/// it must not look straight up or down.
[[nodiscard]] Camera look_from(const Viewpoint& from, const Pose& pose, float aspect);

/// The view from overview() at time 0.
[[nodiscard]] Camera frame_scene(const Scene& scene, float aspect);

/// Through the scene's lens if it has one, and otherwise from overview(). A picture of another
/// shape than the lens's shows more, and is never cropped or stretched.
[[nodiscard]] Camera camera_of(const Pose& pose, float aspect);

/// The parallel projection along the sunlight that just holds the pose, for a shadow map. Its clip
/// space is the camera's.
[[nodiscard]] glm::mat4 sun_view_projection(const Pose& pose);

}  // namespace ferry::tool::scene
