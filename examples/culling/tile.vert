#version 450

layout(set = 0, binding = 0) uniform Camera { mat4 view_projection; vec4 planes[6]; } camera;
layout(set = 1, binding = 0) uniform Object { vec3 centre; float radius; vec3 tint; } object;

layout(location = 0) out vec3 colour;

void main() {
  vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2 - 1;
  vec3 position = object.centre + vec3(corner.x, 0, corner.y) * object.radius * sqrt(0.5);
  gl_Position = camera.view_projection * vec4(position, 1);
  colour = object.tint;
}
