#version 460
#extension GL_GOOGLE_include_directive : require
#include "row.glsl"
layout(set = 0, binding = 1) uniform sampler2D textures[4];
void main() { show(textureLod(textures[3], vec2(0.25), 0)); }
