#version 450

layout(set = 0, binding = 0) uniform Camera { float tiles_across; } camera;
layout(set = 1, binding = 0) uniform Object { float size; vec2 centre; } object;

void main() {
  vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) - 0.5;
  gl_Position = vec4((object.centre + object.size * corner) / camera.tiles_across * 2 - 1, 0, 1);
}
