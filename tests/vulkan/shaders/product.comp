#version 460
layout(binding = 0) uniform B { mat4 m; };
layout(set = 3, binding = 0) buffer Canvas { vec4 pixel; };
void main() { pixel = m * vec4(0, 1, 0, 0); }
