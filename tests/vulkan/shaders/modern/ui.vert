#version 460
layout(location = 0) in vec4 vertex;
layout(location = 0) flat out vec4 colour;
void main() {
  gl_Position = vec4(vertex.xy, 0, 1);
  colour = vertex.zwzw;
}
