#version 450
#extension GL_GOOGLE_include_directive : require
#include "unit.glsl"

// Applies morph targets and then a skin. A workgroup bends one stretch of vertices.
layout(local_size_x = 96) in;

const uint part_position = 0, part_normal = 1, part_tangent = 2, part_uv0 = 3, part_uv1 = 4,
           part_rgb = 5, part_alpha = 6;

struct Range { uint first; uint count; };
struct Stretch { Range vertices; uint first_output, first_weight, first_joint, faceted; };
struct Vertex { vec3 position; vec3 normal; vec4 tangent; vec2 uv0; vec2 uv1; vec4 color; };
struct ShapeVertex { Vertex rest; Range influences; Range displacements; };
struct Influence { uint joint; float weight; };
struct Displacement { vec3 by; uint target_and_part; };

// Each of these six is a table of tables.hpp.
layout(binding = 0) readonly buffer Stretches { Stretch stretches[]; };
layout(binding = 1) readonly buffer Vertices { ShapeVertex vertices[]; };
layout(binding = 2) readonly buffer Influences { Influence influences[]; };
layout(binding = 3) readonly buffer Displacements { Displacement displacements[]; };
layout(binding = 4) readonly buffer Joints { mat4 joints[]; };
layout(binding = 5) readonly buffer Weights { float weights[]; };
// A vertex buffer, which has no padding.
layout(binding = 6) writeonly buffer Deformed { float deformed[]; };

Vertex morphed(Vertex v, Range range, uint first_weight) {
  for (uint i = 0; i < range.count; ++i) {
    Displacement move = displacements[range.first + i];
    vec3 by = move.by * weights[first_weight + move.target_and_part / 8];
    switch (move.target_and_part % 8) {
      case part_position: v.position += by; break;
      case part_normal: v.normal += by; break;
      case part_tangent: v.tangent.xyz += by; break;
      case part_uv0: v.uv0 += by.xy; break;
      case part_uv1: v.uv1 += by.xy; break;
      case part_rgb: v.color.rgb += by; break;
      case part_alpha: v.color.a += by.x; break;
    }
  }
  v.color = clamp(v.color, 0, 1);
  return v;
}

Vertex skinned(Vertex v, Range range, uint first_joint) {
  if (range.count == 0) return v;
  mat4 blend = mat4(0);
  for (uint i = 0; i < range.count; ++i) {
    Influence pull = influences[range.first + i];
    blend += pull.weight * joints[first_joint + pull.joint];
  }
  // The cofactors are the inverse transpose times the determinant, and need no division.
  mat3 m = mat3(blend);
  mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
  float handedness = dot(m[0], cofactors[0]) < 0 ? -1 : 1;
  v.position = (blend * vec4(v.position, 1)).xyz;
  v.normal = cofactors * v.normal * handedness;
  v.tangent = vec4(m * v.tangent.xyz, v.tangent.w * handedness);
  return v;
}

Vertex bent(Stretch stretch, uint index) {
  ShapeVertex source = vertices[stretch.vertices.first + index];
  return skinned(morphed(source.rest, source.displacements, stretch.first_weight),
                 source.influences, stretch.first_joint);
}

shared vec3 positions[gl_WorkGroupSize.x];

void main() {
  uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
  uint index = gl_LocalInvocationIndex;
  Stretch stretch = stretches[min(group, stretches.length() - 1)];
  Vertex v = bent(stretch, min(index, stretch.vertices.count - 1));
  positions[index] = v.position;
  barrier();
  if (group >= stretches.length() || index >= stretch.vertices.count) return;

  if (stretch.faceted != 0) {
    uint a = index - index % 3;
    v.normal = cross(unit(positions[a + 1] - positions[a]), unit(positions[a + 2] - positions[a]));
  }
  vec3 n = unit(v.normal), t = unit(v.tangent.xyz);
  float numbers[] = {v.position.x, v.position.y, v.position.z, n.x, n.y, n.z,
                     t.x, t.y, t.z, v.tangent.w, v.uv0.x, v.uv0.y, v.uv1.x, v.uv1.y,
                     v.color.r, v.color.g, v.color.b, v.color.a};
  for (uint i = 0; i < 18; ++i) deformed[18 * (stretch.first_output + index) + i] = numbers[i];
}
