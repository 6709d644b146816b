#version 450
#extension GL_GOOGLE_include_directive : require
#include "grade.glsl"

struct Object { LOOSE_MEMBERS };
layout(set = 1, binding = 0, std430) readonly buffer Objects { Object objects[]; };
#define object objects[gl_InstanceIndex]

void main() {
  place_graded(object.model, object.tint, object.glow, object.grade, object.gain, object.lit);
}
