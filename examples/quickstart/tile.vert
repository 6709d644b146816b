#version 450

layout(set = 0, binding = 0) uniform Camera { mat4 projection; } camera;
layout(set = 1, binding = 0) uniform Object { mat3 transform; vec3 tint; bool disc; } object;

layout(location = 0) out vec2 corner;

void main() {
  corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2 - 1;
  gl_Position = camera.projection * vec4((object.transform * vec3(corner, 1)).xy, 0, 1);
}
