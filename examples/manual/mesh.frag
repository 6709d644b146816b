#version 450

layout(set = 1, binding = 0) uniform Object { mat4 model; vec3 tint; } object;

layout(location = 0) out vec4 colour;

void main() { colour = vec4(object.tint, 1); }
