#version 450

layout(set = 0, binding = 0) uniform Scene { mat4 view; } scene;
layout(push_constant) uniform Place { vec4 position; } place;

void main() { gl_Position = scene.view * place.position; }
