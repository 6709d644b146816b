#version 460
layout(set = 1, binding = 0) uniform Object { vec3 centre; float radius; vec3 tint; } object;
layout(location = 0) in float light;
layout(location = 0) out vec4 colour;

void main() { colour = vec4(object.tint * light, 1); }
