#version 450
#extension GL_GOOGLE_include_directive : require
// The one stage of a shadow pass. It reads no material.
#define DEPTH_ONLY
#include "lighting.glsl"
#include "project.glsl"

layout(location = 0) in vec3 position;

void main() { project(lighting.view_projection * (object.model * vec4(position, 1))); }
