#version 450
#extension GL_GOOGLE_include_directive : require
#include "lit_blocks.glsl"

layout(push_constant) uniform Object { OBJECT_MEMBERS } object;

#include "lit_place.glsl"

void main() { place(); }
