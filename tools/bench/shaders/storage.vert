#version 450
#extension GL_GOOGLE_include_directive : require
#include "place.glsl"

struct Object { mat4 model; vec4 color; };
layout(set = 1, binding = 0, std430) readonly buffer Objects { Object objects[]; };

void main() { place(objects[gl_InstanceIndex].model, objects[gl_InstanceIndex].color); }
