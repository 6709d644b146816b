#version 460
layout(location = 0) flat in int row;
layout(location = 1) flat in vec4 value;
layout(location = 0) out vec4 pixel;
void main() {
  pixel = value;
  if (int(gl_FragCoord.y) != row) discard;
}
