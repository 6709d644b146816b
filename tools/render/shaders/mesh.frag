#version 450
#extension GL_GOOGLE_include_directive : require
#include "blocks.glsl"
#include "unit.glsl"
#include "lighting.glsl"

layout(location = 0) in vec3 from_eye;
layout(location = 1) in vec3 normal;   // zero on points and lines that have none
layout(location = 2) in vec4 tangent;  // w is zero where the mesh has none
layout(location = 3) in vec4 color;
layout(location = 4) in vec2 base_color_uv;
layout(location = 5) in vec2 metallic_roughness_uv;
layout(location = 6) in vec2 normal_uv;
layout(location = 7) in vec2 occlusion_uv;
layout(location = 8) in vec2 emissive_uv;
layout(location = 0) out vec4 out_color;

layout(set = 1, binding = 1) uniform sampler2D base_color_map;
layout(set = 1, binding = 2) uniform sampler2D metallic_roughness_map;
layout(set = 1, binding = 3) uniform sampler2D normal_map;
layout(set = 1, binding = 4) uniform sampler2D occlusion_map;
layout(set = 1, binding = 5) uniform sampler2D emissive_map;

// The directions in which the normal map's x and y point: rightwards and upwards in its image.
mat3 tangent_frame(vec3 n) {
  vec2 uv_dx = dFdx(normal_uv), uv_dy = dFdy(normal_uv);
  vec3 dx = dFdx(from_eye), dy = dFdy(from_eye);
  float orientation = sign(uv_dx.x * uv_dy.y - uv_dx.y * uv_dy.x);
  vec3 right = (dx * uv_dy.y - dy * uv_dx.y) * orientation;
  vec3 up = (dx * uv_dy.x - dy * uv_dx.x) * orientation;

  vec3 t = tangent.w != 0 ? tangent.xyz : right;
  t = unit(t - n * dot(n, t));
  vec3 b = cross(n, t);
  return mat3(t, b * sign(tangent.w != 0 ? tangent.w : dot(b, up)), n);
}

vec3 mapped_normal(vec3 n) {
  vec3 bent = texture(normal_map, normal_uv).xyz * 2 - 1;
  return unit(tangent_frame(n) * vec3(bent.xy * surface.normal_scale, bent.z));
}

vec3 shade(vec3 base) {
  vec3 n = unit(normal);
  float side = gl_FrontFacing ? 1 : -1;
  vec4 finish = texture(metallic_roughness_map, metallic_roughness_uv);
  float metallic = clamp(surface.metallic * finish.b, 0, 1);
  float roughness = clamp(surface.roughness * finish.g, 0.06, 1);
  bool perspective = camera.to_distant_eye == vec3(0);
  vec3 to_eye = mix(camera.to_distant_eye, -unit(from_eye), bvec3(perspective));
  Point point = Point(mapped_normal(n) * side, to_eye, base * (1 - metallic),
                      mix(vec3(0.04), base, metallic), roughness);
  float occlusion = texture(occlusion_map, occlusion_uv).r;
  vec3 emitted = surface.emissive * texture(emissive_map, emissive_uv).rgb;
  vec3 world = camera.eye + from_eye;
  vec3 light = reflectance(point, camera.to_sun) * camera.sun * sun_visibility(world, n * side) +
               lamplight(point, world) +
               ambient_light(point) * mix(1, occlusion, surface.occlusion_strength);
  return n == vec3(0) ? base + emitted : tone_map(light + emitted);
}

// Choices that hang on the material are made with mix(), never with a branch: lavapipe 22 compiles
// a shader that branches on a uniform again for each material, at half a second apiece.
void main() {
  vec4 base = surface.base_color * color * texture(base_color_map, base_color_uv);
  vec3 lit = mix(shade(base.rgb), base.rgb, bvec3(surface.unlit));
  // Only now: derivatives are undefined once a neighbour has been discarded.
  if (mix(false, base.a < surface.alpha_cutoff, surface.alpha_mode == alpha_mask)) discard;

  float depth = length(from_eye * camera.haze_density);
  float clarity = exp(-depth * depth * depth * depth);
  out_color.rgb = mix(camera.backdrop, lit, clarity);
  out_color.a = mix(1, base.a, surface.alpha_mode == alpha_blend);
}
