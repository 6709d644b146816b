// Moves a viewpoint as the mouse asks. A drag is in heights of the picture, rightwards and down.
#pragma once

#include "scene/pose.hpp"

namespace ferry::tool::view {

/// Nearly the view through a file's camera, but upright, in perspective, and aimed at the depth of
/// the scene's middle.
[[nodiscard]] scene::Viewpoint orbit_from(const scene::Lens& lens, const scene::Pose& pose,
                                          float aspect);

/// Swings the eye around the target. It stops short of straight above and below.
[[nodiscard]] scene::Viewpoint orbited(const scene::Viewpoint& from, glm::vec2 drag);
/// Slides both, so that what is at the target's depth follows the pointer.
[[nodiscard]] scene::Viewpoint panned(const scene::Viewpoint& from, glm::vec2 drag);
/// Moves the eye towards the target for positive `notches`, within reach of a scene this large.
[[nodiscard]] scene::Viewpoint zoomed(const scene::Viewpoint& from, float notches,
                                      const scene::Bounds& bounds);

}  // namespace ferry::tool::view
