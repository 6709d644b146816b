// What the vertex stages of the two shadow programs share.
#include "blocks.glsl"

layout(location = 0) in vec3 position;
invariant gl_Position;

vec4 seen_from_sun() {
  precise vec4 clip = camera.sun_view_projection * vec4(object.model * vec4(position, 1), 1);
  return clip;
}
