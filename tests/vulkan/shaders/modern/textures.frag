#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_nonuniform_qualifier : require
#include "row.glsl"
layout(set = 0, binding = 1) uniform sampler2D textures[];
void main() { show(textureLod(textures[nonuniformEXT(object.row)], vec2(0.25), 0)); }
