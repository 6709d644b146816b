#version 450

layout(push_constant) uniform Paint { layout(offset = 16) vec3 tint; } paint;
layout(location = 0) out vec4 color;

void main() { color = vec4(paint.tint, 1); }
