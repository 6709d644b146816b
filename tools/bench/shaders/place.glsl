// What each unlit vertex shader does once it has its object. They differ only in how they get it.
layout(location = 0) in vec3 position;
layout(location = 1) in float brightness;
layout(location = 0) out vec4 shaded;

layout(set = 0, binding = 0) uniform Camera { mat4 view_projection; } camera;

// The rows' pictures are compared bit for bit, across shaders.
invariant gl_Position;

void place(mat4 model, vec4 color) {
  gl_Position = camera.view_projection * (model * vec4(position, 1));
  shaded = vec4(color.rgb * brightness, color.a);
}
