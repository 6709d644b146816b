// The structs that fill the blocks of shaders/blocks.glsl. They are plain C++, with no padding and
// no alignas: ferry matches their members to the shader's by name, and packs them.
#pragma once

#include <ferry/layout/describe.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x3.hpp>
#include <glm/mat4x4.hpp>

#include "scene/scene.hpp"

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
};
FERRY_FIELDS(Camera, view_projection, sun_view_projection, eye, shadow_texel, to_sun, sun, zenith,
             horizon, ground, backdrop, haze_density);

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
};
FERRY_FIELDS(Object, model, normal, mirrored);

}  // namespace ferry::tool::render
