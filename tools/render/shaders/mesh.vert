#version 450
#extension GL_GOOGLE_include_directive : require
#include "blocks.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec4 uvs;
layout(location = 4) in vec4 color;

// `precise` and `invariant` stop a driver from rounding differently from one route to another.
layout(location = 0) precise out vec3 out_from_eye;
layout(location = 1) precise out vec3 out_normal;
layout(location = 2) precise out vec4 out_tangent;
layout(location = 3) out vec4 out_color;
layout(location = 4) out vec2 out_base_color_uv;
layout(location = 5) out vec2 out_metallic_roughness_uv;
layout(location = 6) out vec2 out_normal_uv;
layout(location = 7) out vec2 out_occlusion_uv;
layout(location = 8) out vec2 out_emissive_uv;
invariant gl_Position;

void main() {
  precise vec3 world = object.model * vec4(position, 1);
  precise vec4 clip = camera.view_projection * vec4(world, 1);
  gl_Position = clip;
  gl_PointSize = 1;
  out_from_eye = world - camera.eye;
  out_normal = object.normal * normal;
  out_tangent = vec4(object.model * vec4(tangent.xyz, 0), object.mirrored ? -tangent.w : tangent.w);
  out_color = color;
  out_base_color_uv = uv_of(surface.base_color_lookup, uvs);
  out_metallic_roughness_uv = uv_of(surface.metallic_roughness_lookup, uvs);
  out_normal_uv = uv_of(surface.normal_lookup, uvs);
  out_occlusion_uv = uv_of(surface.occlusion_lookup, uvs);
  out_emissive_uv = uv_of(surface.emissive_lookup, uvs);
}
