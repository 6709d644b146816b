#version 450

struct Layer { vec3 colour; float height; };

// Each feature that is off drops its members, and so moves all that follow.
layout(set = 1, binding = 0) uniform Surface {
#ifdef GLOW
  float glow;
#endif
#ifdef TINT
  vec3 tint;
#endif
#ifdef STRIPES
  uint stripes;
#endif
#ifdef LAYERS
  Layer layers[2];
#endif
#ifdef ROUND
  bool is_round;
#endif
#ifdef SHADE
  vec2 shade;
#endif
  vec3 colour;
} surface;

#ifdef ALBEDO
layout(set = 1, binding = 1) uniform sampler2D albedo;
#endif
#ifdef DETAIL
layout(set = 1, binding = 2) uniform sampler2D detail;
#endif

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

void main() {
  vec3 colour = surface.colour;
#ifdef LAYERS
  for (int i = 0; i < 2; ++i) {
    if (uv.y < surface.layers[i].height) colour = surface.layers[i].colour;
  }
#endif
#ifdef ALBEDO
  colour *= texture(albedo, uv).rgb;
#endif
#ifdef DETAIL
  colour *= texture(detail, uv.yx).rgb;
#endif
#ifdef TINT
  colour *= surface.tint;
#endif
#ifdef STRIPES
  if (uint(uv.x * surface.stripes) % 2 == 1) colour *= 0.75;
#endif
#ifdef SHADE
  colour *= 1 - dot(uv, surface.shade);
#endif
#ifdef GLOW
  colour += surface.glow;
#endif
#ifdef ROUND
  if (surface.is_round && distance(uv, vec2(0.5)) > 0.5) colour = vec3(0);
#endif
  result = vec4(colour, 1);
}
