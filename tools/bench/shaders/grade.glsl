// What the vertex shaders of `repacked` do with an object. Every member shows in its colour.
#include "place.glsl"

#define LOOSE_MEMBERS mat4 model; vec3 tint; vec3 glow; mat3 grade; float gain; bool lit;

void place_graded(mat4 model, vec3 tint, vec3 glow, mat3 grade, float gain, bool lit) {
  precise vec3 color = (grade * tint + glow) * (lit ? gain : 0.7 * gain);
  place(model, vec4(color, 1));
}
