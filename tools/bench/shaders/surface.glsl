// A material of LAYERS vectors and two textures. The four programs differ only in LAYERS.
layout(location = 0) in vec4 shaded;
layout(location = 0) out vec4 pixel;

layout(set = 2, binding = 0) uniform Surface { vec4 layers[LAYERS]; } surface;
layout(set = 2, binding = 1) uniform sampler2D albedo;
layout(set = 2, binding = 2) uniform sampler2D glow;

void main() {
  // A checksum, where an average would round one wrong number away. The numbers are multiples of
  // 1/256, so it is exact, and the weights are odd, so no change to one number cancels itself.
  vec4 sum = vec4(0);
  for (int layer = 0; layer < LAYERS; ++layer) sum += float(2 * layer + 1) * surface.layers[layer];
  vec3 tint = fract(sum.rgb + sum.a);

  vec2 uv = gl_FragCoord.xy / 8;
  vec3 lit = shaded.rgb * texture(albedo, uv).rgb + 0.5 * texture(glow, uv / 2).rgb;
  pixel = vec4(0.5 * tint + 0.33 * lit, 1);
}
