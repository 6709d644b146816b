#version 450

layout(set = 1, binding = 0) uniform Object { mat3 transform; vec3 tint; bool disc; } object;

layout(location = 0) in vec2 corner;
layout(location = 0) out vec4 colour;

void main() {
  if (object.disc && length(corner) > 1) discard;
  colour = vec4(object.tint, 1);
}
