// Ordinary uniform blocks. ferry fills each from the struct of the same name in blocks.hpp, by
// whichever route it chooses, and nothing here knows which.

layout(set = 0, binding = 0) uniform Camera {
  mat4 view_projection;
  mat4 sun_view_projection;
  vec3 eye;
  float shadow_texel;  // its width in the world
  vec3 to_sun;
  vec3 sun;
  vec3 zenith;
  vec3 horizon;
  vec3 ground;
  vec3 backdrop;
  float haze_density;
  vec3 to_distant_eye;  // zero unless the camera is orthographic
  uint light_count;
} camera;

const uint uv_first = 0, uv_second = 1;
const uint alpha_opaque = 0, alpha_mask = 1, alpha_blend = 2;

// How a material reads one of its textures. One that it lacks is white.
struct Lookup {
  vec3 to_u;  // the rows of an affine transform
  vec3 to_v;
  uint uv_set;
};

// `uvs` holds both sets.
vec2 uv_of(Lookup lookup, vec4 uvs) {
  vec2 chosen = mix(uvs.xy, uvs.zw, bvec2(lookup.uv_set == uv_second));
  vec3 u = lookup.to_u, v = lookup.to_v;
  precise vec2 uv = mat3x2(u.x, v.x, u.y, v.y, u.z, v.z) * vec3(chosen, 1);
  return uv;
}

// Within 256 bytes, so that it fits an inline uniform block on every device that has them.
layout(set = 1, binding = 0) uniform Surface {
  vec4 base_color;
  vec3 emissive;
  float metallic;
  float roughness;
  float normal_scale;
  float occlusion_strength;
  float alpha_cutoff;
  uint alpha_mode;
  bool unlit;
  Lookup base_color_lookup;
  Lookup metallic_roughness_lookup;
  Lookup normal_lookup;
  Lookup occlusion_lookup;
  Lookup emissive_lookup;
} surface;

// Within 128 bytes, so that it fits the push constants of every device.
layout(set = 2, binding = 0) uniform Object {
  mat4x3 model;
  mat3 normal;
  bool mirrored;
} object;
