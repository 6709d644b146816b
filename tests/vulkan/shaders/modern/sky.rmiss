#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_tracing : require
#include "blocks.glsl"
layout(set = 2, binding = 0) readonly buffer Lights { vec4 all[]; } lights;
layout(location = 0) rayPayloadInEXT vec4 payload;
void main() { payload = lights.all[object.row]; }
