#version 450

layout(set = 1, binding = 0) uniform Object { mat4 model; vec3 tint; } object;
layout(set = 3, binding = 0) uniform Surface { float roughness; } surface;
layout(set = 3, binding = 1) uniform sampler2D albedo;

layout(location = 0) out vec4 colour;

void main() { colour = vec4(object.tint, surface.roughness) * texture(albedo, gl_FragCoord.xy); }
