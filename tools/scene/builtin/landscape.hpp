// The built-in scene's bay.
#pragma once

#include "scene/builtin/kit.hpp"

namespace ferry::tool::scene::builtin {

/// Where the ferry is, and so where its wake starts.
inline constexpr Place ferry_place{{1.5F, 0, 12}, -0.38F};

/// Adds the water and the land as six-sided columns, with the woods, the town and the lighthouse.
void add_landscape(Kit& kit);

}  // namespace ferry::tool::scene::builtin
