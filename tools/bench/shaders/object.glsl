// Declares `object`, once slots.glsl is included.
#ifndef OBJECT_ARRAY
layout(OBJECT_SLOT) uniform Object { mat4 model; vec4 color; } object;
#else
struct Object { mat4 model; vec4 color; };
layout(OBJECT_SLOT, std430) readonly buffer Objects { Object objects[]; };
#ifdef FRAGMENT
// Reading it whole and first is faster than reading a member at a time where each is used.
Object object = objects[indices.x];
#else
#define object objects[OBJECT_INDEX]
#endif
#endif
