#pragma once

#include "scene/scene.hpp"

namespace ferry::tool::scene {

/// A ferry crossing a bay on a late afternoon: thousands of objects made from a few meshes. It is
/// generated, and the same every time.
[[nodiscard]] Scene builtin_scene();

}  // namespace ferry::tool::scene
