// What the task and the mesh shader share.
#extension GL_EXT_mesh_shader : require

// A meshlet is a patch of 5 by 5 vertices on the unit sphere.
struct Meshlet { vec3 axis; float cutoff; vec4 vertices[25]; };

layout(set = 0, binding = 0) uniform Camera { mat4 view_projection; vec3 eye; } camera;
layout(set = 0, binding = 1) readonly buffer Meshlets { Meshlet meshlets[]; };
layout(set = 1, binding = 0) uniform Object { vec3 centre; float radius; vec3 tint; } object;

struct Payload { uint visible[32]; };
taskPayloadSharedEXT Payload payload;
