#version 450
#extension GL_GOOGLE_include_directive : require
#include "shadow.glsl"

layout(location = 3) in vec4 uvs;
layout(location = 4) in vec4 color;
layout(location = 0) out vec2 out_uv;
layout(location = 1) out float out_alpha;

void main() {
  gl_Position = seen_from_sun();
  out_uv = uv_of(surface.base_color_lookup, uvs);
  out_alpha = color.a;
}
