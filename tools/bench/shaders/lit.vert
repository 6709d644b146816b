#version 450
#extension GL_GOOGLE_include_directive : require
#include "lighting.glsl"
#include "project.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in float brightness;
layout(location = 0) out vec4 local;

void main() {
  project(lighting.view_projection * (object.model * vec4(position, 1)));
  local = vec4(position, brightness);
}
