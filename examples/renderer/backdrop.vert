#version 450

layout(set = 0, binding = 0) readonly buffer Palette { vec4 colours[]; } palette;

layout(location = 0) flat out vec3 colour;

void main() {
  gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2 - 1, 0, 1);
  colour = palette.colours[0].rgb;
}
