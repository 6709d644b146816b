// The data of the `repacked` workload.
#pragma once

#include <glm/mat3x3.hpp>
#include <glm/mat3x4.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>

#include <cstdint>

namespace ferry::tool::bench {

/// As a C++ programmer writes it. Only `model` and `tint` lie where the shader has them.
struct LooseObject {
  glm::mat4 model;
  glm::vec3 tint;
  glm::vec3 glow;
  glm::mat3 grade;
  float gain;
  bool lit;
};
static_assert(sizeof(LooseObject) == 132);

/// The same values, padded by hand to the shader's layout, which is one in std140 and std430.
struct PackedObject {
  glm::mat4 model;
  glm::vec4 tint;
  glm::vec4 glow;
  glm::mat3x4 grade;
  float gain;
  std::uint32_t lit;
  glm::vec2 spare;
};
static_assert(sizeof(PackedObject) == 160);

}  // namespace ferry::tool::bench
