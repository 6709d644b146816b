#version 450

layout(set = 0, binding = 0) uniform Camera { float pixel_size; } camera;
layout(set = 2, binding = 0) uniform Object { vec2 corner; float size; } object;

layout(location = 0) out vec2 uv;

void main() {
  uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
  vec2 pixel = object.corner + uv * object.size;
#ifdef INSTANCED
  // ferry merges these draws too, and the index stays that of the draw's own instance.
  pixel.x += gl_InstanceIndex * object.size;
#endif
  gl_Position = vec4(pixel * camera.pixel_size - 1, 0, 1);
}
