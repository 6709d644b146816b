// Draws that last across frames, so that an object which does not change costs nothing.
#pragma once

#include <ferry/resources/draw_list.hpp>

namespace ferry::vk {

using ferry::DrawHandle;
using ferry::DrawList;
using ferry::GpuDrawList;

}  // namespace ferry::vk
