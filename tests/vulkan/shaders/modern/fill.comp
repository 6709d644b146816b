#version 460
#extension GL_GOOGLE_include_directive : require
#include "blocks.glsl"
layout(set = 3, binding = 0) writeonly buffer Canvas { vec4 pixels[]; } canvas;
void main() {
  canvas.pixels[object.row * 16] = object.value;
  canvas.pixels[object.row * 16 + 1] = surface.tint;
}
