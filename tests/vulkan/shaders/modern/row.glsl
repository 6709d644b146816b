// Keeps the object's row of the target: its value, its surface's tint, and then `third`.
#include "blocks.glsl"
layout(location = 0) flat in int row;
layout(location = 0) out vec4 pixel;
void show(vec4 third) {
  int x = int(gl_FragCoord.x);
  pixel = x == 0 ? object.value : x == 1 ? surface.tint : third;
  if (int(gl_FragCoord.y) != row) discard;
}
