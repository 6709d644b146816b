#version 450

layout(set = 0, binding = 0) uniform Camera { mat4 view_projection; } camera;
layout(set = 1, binding = 0) uniform Object { mat4 model; vec3 tint; } object;
layout(set = 2, binding = 0) readonly buffer Joints { mat4 joints[]; };

layout(location = 0) in vec4 position;
layout(location = 1) in uint joint;

void main() { gl_Position = camera.view_projection * object.model * joints[joint] * position; }
