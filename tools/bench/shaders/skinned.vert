#version 450
#extension GL_GOOGLE_include_directive : require
// Each upright edge of the cube follows every fourth joint, so all of them show in the picture.
#include "place.glsl"
#include "object.glsl"

layout(set = 1, binding = 1, std430) readonly buffer Joints { mat4 matrices[]; } joints;
#ifdef OBJECT_ARRAY
layout(set = 1, binding = 2, std430) readonly buffer Skeletons { uvec2 skeletons[]; };
#define FIRST_JOINT skeletons[gl_InstanceIndex].x
#define JOINT_COUNT skeletons[gl_InstanceIndex].y
#else
#define FIRST_JOINT 0
#define JOINT_COUNT joints.matrices.length()
#endif

void main() {
  uint count = JOINT_COUNT;
  mat4 sum = mat4(0);
  for (uint joint = gl_VertexIndex / 2; joint < count; joint += 4) {
    sum += joints.matrices[FIRST_JOINT + joint];
  }
  place(object.model * (sum / sum[3][3]), object.color * (float(count + 64) / 128));
}
