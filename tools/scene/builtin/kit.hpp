// What the built-in scene is put together with.
#pragma once

#include <cstdint>
#include <random>

#include <glm/ext/matrix_transform.hpp>

#include "scene/builtin/palette.hpp"
#include "scene/builtin/shapes.hpp"

namespace ferry::tool::scene::builtin {

struct Place {
  glm::vec3 position;
  float heading;  ///< In radians, counter-clockwise from +X when seen from above.

  [[nodiscard]] glm::mat4 transform() const {
    return glm::rotate(glm::translate(glm::mat4(1), position), heading, {0, 1, 0});
  }
};

class Kit {
 public:
  explicit Kit(Scene& scene)
      : shapes(add_shapes(scene)), colors(add_palette(scene)), scene_(scene) {}

  /// Adds a shape of this size, at `offset` within `place`.
  void put(const Place& place, std::uint32_t shape, std::uint32_t material, const glm::vec3& offset,
           const glm::vec3& size) {
    scene_.add_object(
        {glm::scale(glm::translate(place.transform(), offset), size), shape, material});
  }

  /// The next number from `low` to `high`. The standard's distributions differ between libraries.
  float random(float low = 0, float high = 1) {
    return low + (high - low) * static_cast<float>(generator_() >> 8U) / 0x1p24F;
  }

  const Shapes shapes;
  const Palette colors;

 private:
  Scene& scene_;
  std::mt19937 generator_;
};

}  // namespace ferry::tool::scene::builtin
