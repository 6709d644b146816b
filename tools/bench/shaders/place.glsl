// What each unlit vertex shader does once it has its object. They differ only in how they get it.
#include "slots.glsl"
#include "project.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in float brightness;
layout(location = 0) out vec4 shaded;

layout(FRAME_SLOT) uniform Camera { mat4 view_projection; } camera;

void place(mat4 model, vec4 color) {
  project(camera.view_projection * (model * vec4(position, 1)));
  shaded = vec4(color.rgb * brightness, color.a);
}
