#version 450
#extension GL_GOOGLE_include_directive : require
#include "place.glsl"

layout(push_constant) uniform Object { mat4 model; vec4 color; } object;

void main() { place(object.model, object.color); }
