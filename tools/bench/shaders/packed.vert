#version 450
#extension GL_GOOGLE_include_directive : require
#include "grade.glsl"

// The bytes of loose.vert's block, with none left between the members.
layout(set = 1, binding = 0) uniform Object {
  mat4 model; vec4 tint; vec4 glow; mat3x4 grade; float gain; uint lit; vec2 spare;
} object;

void main() {
  place_graded(object.model, object.tint.rgb, object.glow.rgb, mat3(object.grade), object.gain,
               object.lit != 0);
}
