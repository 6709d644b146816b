// What both stages of the lit workloads share.
#define LIGHTS 4
layout(set = 0, binding = 0) uniform Lighting {
  mat4 view_projection;
  vec4 positions[LIGHTS];
  vec4 colors[LIGHTS];
} lighting;

#define OBJECT_MEMBERS mat4 model; vec4 color;
#define PAINT_MEMBERS \
  vec4 base; vec4 emissive; vec4 specular; vec4 sheen; vec4 uv_transform; \
  float roughness; float metallic; float occlusion; float texture_share;
