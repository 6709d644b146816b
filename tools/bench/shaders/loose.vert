#version 450
#extension GL_GOOGLE_include_directive : require
#include "grade.glsl"

layout(set = 1, binding = 0) uniform Object { LOOSE_MEMBERS } object;

void main() {
  place_graded(object.model, object.tint, object.glow, object.grade, object.gain, object.lit);
}
