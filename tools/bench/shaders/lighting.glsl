// The blocks that both stages of the lit workloads read.
#include "slots.glsl"

#define LIGHTS 4
layout(FRAME_SLOT) uniform Lighting {
  mat4 view_projection;
  vec4 positions[LIGHTS];
  vec4 colors[LIGHTS];
} lighting;

#if defined(PATH_storage) && defined(FRAGMENT)
layout(location = 1) flat in uint indices;
#elif defined(PATH_storage) && !defined(DEPTH_ONLY)
layout(location = 1) flat out uint indices;
#define PASS_INDICES indices = gl_InstanceIndex
#endif

#include "object.glsl"
