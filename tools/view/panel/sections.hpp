// The parts of the panel. Each adds widgets to ImGui's current window.
#pragma once

#include "view/viewer.hpp"

namespace ferry::tool::view {

/// The plots of time, and the counts of draws and memory. Its height is always the same.
void figures_section(const Viewer& viewer);
void routes_section(Viewer& viewer);
/// `index` is the material that is chosen.
void material_section(Viewer& viewer, std::uint32_t& index);
void members_section(Viewer& viewer);
/// The animation, the cameras, the shaders' folder and the keys.
void scene_section(Viewer& viewer);

}  // namespace ferry::tool::view
