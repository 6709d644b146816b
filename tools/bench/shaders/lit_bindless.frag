#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_nonuniform_qualifier : require
#include "lit_blocks.glsl"

struct Object { OBJECT_MEMBERS };
struct Material { PAINT_MEMBERS uint albedo_index; uint glow_index; };
layout(set = 1, binding = 0, std430) readonly buffer Objects { Object objects[]; };
layout(set = 2, binding = 0, std430) readonly buffer Materials { Material materials[]; };
layout(set = 2, binding = 1) uniform sampler2D textures[];
layout(location = 1) flat in uvec2 indices;
// Read whole and first, which is faster than a member at a time where each is used.
Object object = objects[indices.x];
Material paint = materials[indices.y];
#define albedo textures[nonuniformEXT(paint.albedo_index)]
#define glow textures[nonuniformEXT(paint.glow_index)]

#include "lit_shade.glsl"
