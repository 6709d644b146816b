// The structs that fill the blocks and tables of shaders/. They are plain C++, with no padding and
// no alignas: ferry matches their members to the shader's by name, and packs them.
#pragma once

#include <ferry/layout/describe.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x3.hpp>
#include <glm/mat4x4.hpp>

#include "scene/scene.hpp"

namespace ferry::tool::scene {

// The scene's own structs serve as rows of tables.
FERRY_FIELDS(Light, kind, position, direction, color, inverse_range, cone_scale, cone_offset);
FERRY_FIELDS(Vertex, position, normal, tangent, uv0, uv1, color);
FERRY_FIELDS(Range, first, count);
FERRY_FIELDS(ShapeVertex, rest, influences, displacements);
FERRY_FIELDS(Influence, joint, weight);
FERRY_FIELDS(Displacement, by, target_and_part);

}  // namespace ferry::tool::scene

namespace ferry::tool::render {

struct Camera {
  glm::mat4 view_projection;
  glm::mat4 sun_view_projection;
  glm::vec3 eye;
  float shadow_texel;
  glm::vec3 to_sun;
  glm::vec3 sun;
  glm::vec3 zenith;
  glm::vec3 horizon;
  glm::vec3 ground;
  glm::vec3 backdrop;
  float haze_density;
  glm::vec3 to_distant_eye;
  std::uint32_t light_count;
};
FERRY_FIELDS(Camera, view_projection, sun_view_projection, eye, shadow_texel, to_sun, sun, zenith,
             horizon, ground, backdrop, haze_density, to_distant_eye, light_count);

struct Lookup {
  glm::vec3 to_u{1, 0, 0};
  glm::vec3 to_v{0, 1, 0};
  scene::UvSet uv_set = scene::UvSet::first;
};
FERRY_FIELDS(Lookup, to_u, to_v, uv_set);

struct Surface {
  glm::vec4 base_color;
  glm::vec3 emissive;
  float metallic;
  float roughness;
  float normal_scale;
  float occlusion_strength;
  float alpha_cutoff;
  scene::AlphaMode alpha_mode;
  bool unlit;
  Lookup base_color_lookup;
  Lookup metallic_roughness_lookup;
  Lookup normal_lookup;
  Lookup occlusion_lookup;
  Lookup emissive_lookup;
};
FERRY_FIELDS(Surface, base_color, emissive, metallic, roughness, normal_scale, occlusion_strength,
             alpha_cutoff, alpha_mode, unlit, base_color_lookup, metallic_roughness_lookup,
             normal_lookup, occlusion_lookup, emissive_lookup);

struct Object {
  glm::mat4x3 model;
  glm::mat3 normal;
  bool mirrored;

  bool operator==(const Object&) const = default;
};
FERRY_FIELDS(Object, model, normal, mirrored);

/// The vertices that one workgroup of deform.comp bends.
struct Stretch {
  static constexpr std::uint32_t longest = 96;  // whole triangles

  scene::Range vertices;
  std::uint32_t first_output;
  std::uint32_t first_weight;
  std::uint32_t first_joint;
  std::uint32_t faceted;
};
FERRY_FIELDS(Stretch, vertices, first_output, first_weight, first_joint, faceted);

}  // namespace ferry::tool::render
