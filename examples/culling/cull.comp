#version 450

layout(local_size_x = 64) in;

struct Object { vec3 centre; float radius; vec3 tint; };
struct Draw { uint count, instances, first, base, first_instance, row; };

layout(set = 0, binding = 0) uniform Camera { mat4 view_projection; vec4 planes[6]; } camera;
layout(set = 1, binding = 0) readonly buffer Objects { Object objects[]; };
layout(set = 1, binding = 1) readonly buffer All { Draw all[]; };
layout(set = 1, binding = 2) buffer Visible { uint count; Draw visible[]; };

bool in_view(Object object) {
  for (int i = 0; i < 6; ++i) {
    if (dot(camera.planes[i], vec4(object.centre, 1)) < -object.radius) return false;
  }
  return true;
}

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i < all.length() && all[i].instances != 0 && in_view(objects[all[i].row]))
    visible[atomicAdd(count, 1)] = all[i];
}
