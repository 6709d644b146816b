// The data of the lit workloads. Each block has the layout of std140, so a baseline can memcpy it.
#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec4.hpp>

#include <array>
#include <cstdint>

namespace ferry::tool::bench {

inline constexpr std::size_t light_count = 4;

/// The per-frame block.
struct Lighting {
  glm::mat4 view_projection;
  std::array<glm::vec4, light_count> positions;
  std::array<glm::vec4, light_count> colors;
};

/// The per-material block.
struct Paint {
  glm::vec4 base;
  glm::vec4 emissive;
  glm::vec4 specular;
  glm::vec4 sheen;
  glm::vec4 uv_transform;
  float roughness;
  float metallic;
  float occlusion;
  float texture_share;
};
static_assert(sizeof(Paint) == 96);

inline constexpr std::uint32_t most_lit_materials = 5'000;
/// Each has an allocation, of which a device may allow as few as 4,096.
inline constexpr std::uint32_t most_lit_textures = 1'024;

/// The lights circle the view as `phase` goes from 0 to 1.
Lighting lighting_at(const glm::mat4& view_projection, float phase);

}  // namespace ferry::tool::bench
