#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_nonuniform_qualifier : require
#include "blocks.glsl"
layout(set = 1, binding = 1) readonly buffer Meshes { vec4 first; } meshes[];
layout(set = 3, binding = 0) writeonly buffer Canvas { vec4 pixels[]; } canvas;
void main() { canvas.pixels[object.row * 16] = meshes[object.row].first; }
