#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_tracing : require
#include "blocks.glsl"
layout(location = 0) rayPayloadInEXT vec4 payload;
void main() { payload = vec4(object.value.xyz, round(gl_HitTEXT)); }
