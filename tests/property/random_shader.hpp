// Shaders of random shapes, whose arithmetic is on small whole numbers and so is exact.
#pragma once

#include "random/dice.hpp"
#include "vulkan/probe.hpp"

namespace ferry::test {

/// It reads the blocks "camera", "surface" and "object", which hold only floats, and the textures
/// "albedo" and "glow". The first float of "object" is its row. Each other number must be 0, 1, 2
/// or 3.
Probe random_shader(Dice& dice);

}  // namespace ferry::test
