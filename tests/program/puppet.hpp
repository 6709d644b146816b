// A scene in which everything moves that can: nodes, skins, morph targets, lights and the camera.
#pragma once

#include "scene/gltf_writer.hpp"

namespace ferry::test {

inline constexpr double puppet_moment = 1;

/// Its animation lasts 4 s.
[[nodiscard]] Gltf animated_puppet();
/// With no animation, and each node and weight set to what it has at puppet_moment.
[[nodiscard]] Gltf posed_puppet();

}  // namespace ferry::test
