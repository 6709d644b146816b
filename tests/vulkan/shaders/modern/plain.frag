#version 460
#extension GL_GOOGLE_include_directive : require
#include "row.glsl"
layout(constant_id = 0) const int mark = 0;
void main() { show(vec4(mark)); }
