#version 460
#extension GL_GOOGLE_include_directive : require
#include "blocks.glsl"
layout(location = 0) flat out int row;
void main() {
  int corner = gl_VertexIndex % 3;
  gl_Position = vec4(corner == 1 ? 3 : -1, corner == 2 ? 3 : -1, 0, 1);
  row = object.row;
}
