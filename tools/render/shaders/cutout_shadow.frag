#version 450
#extension GL_GOOGLE_include_directive : require
#include "blocks.glsl"

layout(location = 0) in vec2 uv;
layout(location = 1) in float alpha;

layout(set = 1, binding = 1) uniform sampler2D base_color_map;

void main() {
  if (surface.base_color.a * alpha * texture(base_color_map, uv).a < surface.alpha_cutoff) discard;
}
