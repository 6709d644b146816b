#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_tracing : require
#include "blocks.glsl"
layout(set = 0, binding = 1) uniform sampler2D albedo;
layout(shaderRecordEXT) buffer Record { float number; } record;
layout(location = 0) rayPayloadInEXT vec4 payload;
void main() { payload = vec4(textureLod(albedo, vec2(0.25), 0).xy, surface.tint.x, record.number); }
