#version 450

// The doctor's shader with one fault: the last two words of the block change places.
layout(set = 0, binding = 0) uniform Quarters { vec4 colors[4]; } quarters;
layout(location = 0) out vec4 color;

void main() {
  if (gl_FragCoord.y < 4) {
    color = gl_FragCoord.x < 4 ? quarters.colors[0] : quarters.colors[1];
  } else {
    color = gl_FragCoord.x < 4 ? quarters.colors[2] : quarters.colors[3].xywz;
  }
}
