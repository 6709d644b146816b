// ../shaders/deform.comp in WGSL. ferry writes its structs and arrays from family.cpp.
#pragma once

#include <string_view>

namespace ferry::tool::render::on_webgpu {

inline constexpr std::string_view deform_wgsl = R"(
const longest_stretch = 96;
const part_position = 0u;
const part_normal = 1u;
const part_tangent = 2u;
const part_uv0 = 3u;
const part_uv1 = 4u;
const part_rgb = 5u;

fn morphed(rest: Vertex, range: Range, first_weight: u32) -> Vertex {
  var v = rest;
  for (var i = 0u; i < range.count; i++) {
    let displacement = Displacements[range.first + i];
    let by = displacement.by * Weights[first_weight + displacement.target_and_part / 8];
    switch displacement.target_and_part % 8 {
      case part_position: { v.position += by; }
      case part_normal: { v.normal += by; }
      case part_tangent: { v.tangent += vec4f(by, 0); }
      case part_uv0: { v.uv0 += by.xy; }
      case part_uv1: { v.uv1 += by.xy; }
      case part_rgb: { v.color += vec4f(by, 0); }
      default: { v.color.a += by.x; }
    }
  }
  v.color = saturate(v.color);
  return v;
}

fn skinned(v: Vertex, range: Range, first_joint: u32) -> Vertex {
  if range.count == 0 { return v; }
  var blend = mat4x4f();
  for (var i = 0u; i < range.count; i++) {
    let pull = Influences[range.first + i];
    blend += pull.weight * Joints[first_joint + pull.joint];
  }
  let m = mat3x3f(blend[0].xyz, blend[1].xyz, blend[2].xyz);
  let cofactors = mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
  let handedness = select(1.0, -1.0, dot(m[0], cofactors[0]) < 0);
  var out = v;
  out.position = (blend * vec4f(v.position, 1)).xyz;
  out.normal = cofactors * v.normal * handedness;
  out.tangent = vec4f(m * v.tangent.xyz, v.tangent.w * handedness);
  return out;
}

fn bent(stretch: Stretch, index: u32) -> Vertex {
  let source = Vertices[stretch.vertices.first + index];
  return skinned(morphed(source.rest, source.displacements, stretch.first_weight),
                 source.influences, stretch.first_joint);
}

var<workgroup> positions: array<vec3f, longest_stretch>;

@compute @workgroup_size(longest_stretch)
fn deform(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) groups: vec3u,
          @builtin(local_invocation_index) index: u32) {
  let group = id.y * groups.x + id.x;
  let stretch = Stretches[min(group, arrayLength(&Stretches) - 1)];
  var v = bent(stretch, min(index, stretch.vertices.count - 1));
  positions[index] = v.position;
  workgroupBarrier();
  if group >= arrayLength(&Stretches) || index >= stretch.vertices.count { return; }

  if stretch.faceted != 0 {
    let a = index - index % 3;
    v.normal = cross(unit(positions[a + 1] - positions[a]), unit(positions[a + 2] - positions[a]));
  }
  let n = unit(v.normal);
  let t = unit(v.tangent.xyz);
  var numbers = array(v.position.x, v.position.y, v.position.z, n.x, n.y, n.z,
                      t.x, t.y, t.z, v.tangent.w, v.uv0.x, v.uv0.y, v.uv1.x, v.uv1.y,
                      v.color.r, v.color.g, v.color.b, v.color.a);
  for (var i = 0u; i < 18; i++) { Deformed[18 * (stretch.first_output + index) + i] = numbers[i]; }
}
)";

}  // namespace ferry::tool::render::on_webgpu
