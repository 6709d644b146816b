#version 450
#extension GL_GOOGLE_include_directive : require
#include "place.glsl"

// ferry's rows start from this shader, except in `repacked` and the lit workloads.
layout(set = 1, binding = 0) uniform Object { mat4 model; vec4 color; } object;

void main() { place(object.model, object.color); }
