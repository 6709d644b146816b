#version 450
#extension GL_GOOGLE_include_directive : require
#include "lit_blocks.glsl"

layout(push_constant) uniform Object { OBJECT_MEMBERS } object;
layout(set = 1, binding = 0) uniform Paint { PAINT_MEMBERS } paint;
layout(set = 1, binding = 1) uniform sampler2D albedo;
layout(set = 1, binding = 2) uniform sampler2D glow;

#include "lit_shade.glsl"
