#version 450

struct Corner {
  vec2 position;  // in clip space
  vec2 uv;
  uint color;
};
layout(set = 0, binding = 0) readonly buffer Corners { Corner corners[]; };

layout(location = 0) out vec2 out_uv;
layout(location = 1) out vec4 out_color;

void main() {
  Corner corner = corners[gl_VertexIndex];
  gl_Position = vec4(corner.position, 0, 1);
  out_uv = corner.uv;
  out_color = unpackUnorm4x8(corner.color);
}
