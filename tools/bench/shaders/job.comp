#version 450
// Each dispatch stores one object, and the picture shows them all.
layout(local_size_x = 1) in;

struct Object { mat4 model; vec4 color; };
layout(set = 0, binding = 0, std430) writeonly buffer Results { Object objects[]; } results;

#ifdef PATH_push
#define JOB_SLOT push_constant
#else
#define JOB_SLOT set = 1, binding = 0
#endif
layout(JOB_SLOT) uniform Job { mat4 model; vec3 color; uint index; } job;

void main() { results.objects[job.index] = Object(job.model, vec4(job.color, 1)); }
