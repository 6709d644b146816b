// The meshes of the built-in scene.
#pragma once

#include <cstdint>

#include "scene/scene.hpp"

namespace ferry::tool::scene::builtin {

/// Indices of primitives. Each is about one unit across and, but for the first, stands on the
/// origin and is one unit tall.
struct Shapes {
  std::uint32_t column;  ///< Six-sided and bevelled. It hangs from the origin, a long way down.
  std::uint32_t box;
  std::uint32_t roof;  ///< Its ridge runs along X.
  std::uint32_t cylinder;
  std::uint32_t cone;
  std::uint32_t fir;
  std::uint32_t ball;
  std::uint32_t hull;  ///< Its bow points to +X.
  std::uint32_t deck;  ///< The hull's outline, with upright sides.
  std::uint32_t sail;
};

[[nodiscard]] Shapes add_shapes(Scene& scene);

}  // namespace ferry::tool::scene::builtin
