// One program's task, mesh or fragment shader, as the including file's macros say. It keeps the
// object's row of the target, and shows in each pixel what one stage received.
#ifndef FRAGMENT
#extension GL_EXT_mesh_shader : require
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 2, local_size_y = 2) in;
#define LAUNCH vec4(gl_NumWorkGroups, gl_DrawID)
#endif

#ifdef PUSHED_OBJECT
layout(push_constant) uniform Object { int row; vec4 value; } object;
#else
layout(set = 1, binding = 0) uniform Object { int row; vec4 value; } object;
#endif

#if defined(PUSHED_SURFACE)
layout(push_constant) uniform Surface { vec4 tint; } surface;
#elif !defined(FRAGMENT) || defined(TEXTURED)
layout(set = 0, binding = 0) uniform Surface { vec4 tint; } surface;
#endif

#ifdef PAYLOAD
struct Payload { vec4 value; vec4 launch; uint spare[PAYLOAD]; };
taskPayloadSharedEXT Payload payload;
#endif

#if defined(TASK)
void main() {
#ifdef PAYLOAD
  if (subgroupElect() && gl_SubgroupID == 0) {
    payload.value = object.value + surface.tint;
    payload.launch = LAUNCH;
    payload.spare[0] = 2;
  }
  barrier();
  EmitMeshTasksEXT(payload.spare[0], 1, 1);
#else
  EmitMeshTasksEXT(2, 1, 1);
#endif
}

#elif defined(MESH)
layout(triangles, max_vertices = 12, max_primitives = 3) out;
layout(location = 0) flat out vec4 seen[][4];
void main() {
#ifdef COUNT_IN_FIRST
  // Only the first invocation's counts matter.
  uint triangles = gl_LocalInvocationIndex == 0 ? 3 : 0;
#else
  uint triangles = 3;
#endif
  SetMeshOutputsEXT(3 * triangles, triangles);
  // Only the last triangle has an area, and there are more vertices than invocations.
  for (uint i = gl_LocalInvocationIndex; i < 9; i += 4) {
    gl_MeshVerticesEXT[i].gl_Position = vec4(i == 7 ? 3 : -1, i == 8 ? 3 : -1, 0, 1);
#if defined(PAYLOAD)
    seen[i][0] = payload.value;
    seen[i][1] = payload.launch;
#elif defined(BEHIND_TASK)
    seen[i][0] = vec4(0);
    seen[i][1] = vec4(0);
#else
    seen[i][0] = object.value + surface.tint;
    seen[i][1] = LAUNCH;
#endif
    seen[i][2] = object.value;
    seen[i][3] = surface.tint;
    if (i < 3) gl_PrimitiveTriangleIndicesEXT[i] = 3 * i + uvec3(0, 1, 2);
  }
}

#else
layout(location = 0) flat in vec4 seen[4];
layout(location = 0) out vec4 pixel;
#ifdef TEXTURED
layout(set = 0, binding = 1) uniform sampler2D albedo;
#endif
void main() {
  int x = int(gl_FragCoord.x);
  pixel = x < 4 ? seen[x & 3] : object.value;
#ifdef TEXTURED
  if (x == 5) pixel = surface.tint;
  if (x == 6) pixel = textureLod(albedo, vec2(0.25), 0);
#endif
  if (int(gl_FragCoord.y) != object.row) discard;
}
#endif
