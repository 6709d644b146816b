// A fragment's colour and coverage, before any light.

layout(location = 3) in vec4 uvs;  // both sets
layout(location = 4) in vec4 color;

layout(set = 1, binding = 1) uniform sampler2D base_color_map;

vec2 uv_of(Lookup lookup) {
  return (lookup.transform * vec3(lookup.uv_set == uv_first ? uvs.xy : uvs.zw, 1)).xy;
}

vec4 texel_or_white(sampler2D map, Lookup lookup) {
  return lookup.present ? texture(map, uv_of(lookup)) : vec4(1);
}

vec4 base_color() {
  return surface.base_color * color * texel_or_white(base_color_map, surface.base_color_lookup);
}
