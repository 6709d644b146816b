#version 450
#extension GL_GOOGLE_include_directive : require
#include "blocks.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec4 uvs;
layout(location = 4) in vec4 color;

// `precise` stops a driver from rounding differently as the block's route changes the code.
layout(location = 0) precise out vec3 out_from_eye;
layout(location = 1) precise out vec3 out_normal;
layout(location = 2) precise out vec4 out_tangent;
layout(location = 3) out vec4 out_uvs;
layout(location = 4) out vec4 out_color;

void main() {
  precise vec3 world = object.model * vec4(position, 1);
  precise vec4 clip = camera.view_projection * vec4(world, 1);
  gl_Position = clip;
  gl_PointSize = 1;
  out_from_eye = world - camera.eye;
  out_normal = object.normal * normal;
  out_tangent = vec4(object.model * vec4(tangent.xyz, 0), object.mirrored ? -tangent.w : tangent.w);
  out_uvs = uvs;
  out_color = color;
}
