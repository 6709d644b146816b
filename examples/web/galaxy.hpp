// What the example draws: a spiral galaxy, in which every star and cloud is an object, before a
// backdrop of stars that stand still.
#pragma once

#include <ferry/layout/describe.hpp>

#include <glm/mat2x2.hpp>
#include <glm/vec3.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

struct Camera {
  glm::vec2 scale;
};
FERRY_FIELDS(Camera, scale);

struct Pose {
  glm::mat2 axes;
  glm::vec2 centre;
};
FERRY_FIELDS(Pose, axes, centre);

// These two are plain C++. A WGSL uniform has no bool, and its own rules for the array and the
// nested struct.
struct Object {
  Pose pose;
  glm::vec3 tint;
};
FERRY_FIELDS(Object, pose, tint);

/// A material.
struct Look {
  bool flares;
  /// The brightness at even steps from the centre to the rim.
  std::array<float, 5> glow;
};
FERRY_FIELDS(Look, flares, glow);

/// These number the looks.
enum Kind : std::uint8_t { plain, nebula, far_galaxy, flaring };
inline constexpr std::array<Look, 4> looks{{{false, {1, 0.8F, 0.4F, 0.1F, 0}},
                                            {false, {1, 0.5F, 0.2F, 0.07F, 0}},
                                            {false, {1, 0.45F, 0.2F, 0.07F, 0}},
                                            {true, {}}}};

struct Star {
  Object object;
  Kind kind = plain;
};

class Galaxy {
 public:
  /// `count` stars as they are at `time` seconds. Those of one kind are together.
  const std::vector<Star>& at(float time, std::size_t count);

  /// A thousand that never change.
  static std::vector<Star> backdrop();

  /// Fits the galaxy into a picture of that size.
  static Camera camera(float width, float height);

 private:
  struct Orbit {
    glm::mat2 ellipse;
    float phase;
    float speed;
    float size;
  };

  void populate(std::size_t count);

  std::vector<Orbit> orbits_;
  std::vector<Star> stars_;
};

/// The picture of a star that flares: `size` rows of `size` brightnesses.
std::vector<std::uint8_t> flare_texels(std::uint32_t size);
