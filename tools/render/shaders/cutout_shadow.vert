#version 450
#extension GL_GOOGLE_include_directive : require
#include "shadow.glsl"

layout(location = 3) in vec4 uvs;
layout(location = 4) in vec4 color;
layout(location = 3) out vec4 out_uvs;
layout(location = 4) out vec4 out_color;

void main() {
  gl_Position = seen_from_sun();
  out_uvs = uvs;
  out_color = color;
}
