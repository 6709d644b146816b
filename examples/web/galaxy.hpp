// What the example draws: a spiral galaxy, in which every star and cloud is an object.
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

// Plain C++. A WGSL uniform has no bool, and its own rules for the array and the nested struct.
struct Object {
  bool flares;
  Pose pose;
  glm::vec3 tint;
  /// The brightness at even steps from the centre to the rim.
  std::array<float, 5> glow;
};
FERRY_FIELDS(Object, flares, pose, tint, glow);

class Galaxy {
 public:
  /// `count` objects, or 2 if that is more, as they are at `time` seconds.
  const std::vector<Object>& at(float time, std::size_t count);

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
  std::vector<Object> objects_;
};

/// The picture of a star that flares: `size` rows of `size` brightnesses.
std::vector<std::uint8_t> flare_texels(std::uint32_t size);
