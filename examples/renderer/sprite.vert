#version 450

layout(set = 0, binding = 0) readonly buffer Palette { vec4 colours[]; } palette;
layout(set = 1, binding = 0) uniform Camera { vec2 scroll; float zoom; } camera;
layout(set = 2, binding = 0) uniform Sprite { mat3 transform; uint colour; vec3 tint; } sprite;

layout(location = 0) flat out vec3 colour;

void main() {
  vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
  vec2 position = (sprite.transform * vec3(corner, 1)).xy;
  gl_Position = vec4((position - camera.scroll) * camera.zoom - 1, 0, 1);
  colour = palette.colours[sprite.colour].rgb * sprite.tint;
}
