#version 450
#extension GL_GOOGLE_include_directive : require
#include "lit_blocks.glsl"

// All of ferry's lit rows start from this shader and lit.frag.
layout(set = 1, binding = 0) uniform Object { OBJECT_MEMBERS } object;

#include "lit_place.glsl"

void main() { place(); }
