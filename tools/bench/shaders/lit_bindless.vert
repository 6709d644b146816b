#version 450
#extension GL_GOOGLE_include_directive : require
#include "lit_blocks.glsl"

struct Object { OBJECT_MEMBERS };
layout(set = 1, binding = 0, std430) readonly buffer Objects { Object objects[]; };
layout(set = 1, binding = 1, std430) readonly buffer MaterialOf { uint material_of[]; };
layout(location = 1) flat out uvec2 indices;
#define object objects[gl_InstanceIndex]

#include "lit_place.glsl"

void main() {
  place();
  indices = uvec2(gl_InstanceIndex, material_of[gl_InstanceIndex]);
}
