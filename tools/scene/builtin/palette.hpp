// The materials of the built-in scene.
#pragma once

#include <algorithm>
#include <cstdint>

#include "scene/scene.hpp"

namespace ferry::tool::scene::builtin {

/// Materials that follow one another in the scene.
struct Shades {
  std::uint32_t first;
  std::uint32_t count;

  /// The material this far along, from 0 to 1.
  [[nodiscard]] std::uint32_t at(float position) const {
    const float step = std::max(position, 0.0F) * static_cast<float>(count);
    return first + std::min(static_cast<std::uint32_t>(step), count - 1);
  }
};

struct Palette {
  Shades water;  ///< From foam to the deep.
  Shades land;   ///< From the beach to the peaks.
  Shades firs;
  Shades leaves;
  Shades walls;
  Shades roofs;
  Shades cargo;
  std::uint32_t white;
  std::uint32_t red;
  std::uint32_t navy;
  std::uint32_t wood;
  std::uint32_t brass;
  std::uint32_t cabin;
  std::uint32_t lamp;
  std::uint32_t cloud;
  std::uint32_t smoke;
};

[[nodiscard]] Palette add_palette(Scene& scene);

}  // namespace ferry::tool::scene::builtin
