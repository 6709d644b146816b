#version 450
#extension GL_GOOGLE_include_directive : require
#include "blocks.glsl"
#include "base_color.glsl"

void main() {
  if (base_color().a < surface.alpha_cutoff) discard;
}
