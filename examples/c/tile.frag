#version 450

layout(set = 2, binding = 0) uniform Surface { vec3 tint; float glow; } surface;

layout(location = 0) out vec4 colour;

void main() { colour = vec4(surface.tint + surface.glow, 1); }
