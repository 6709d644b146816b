#version 450
#extension GL_GOOGLE_include_directive : require
// GGX under point lights. Every number of the three blocks shows in the pixel.
#define FRAGMENT
#include "lighting.glsl"

#define PAINT_MEMBERS \
  vec4 base; vec4 emissive; vec4 specular; vec4 sheen; vec4 uv_transform; \
  float roughness; float metallic; float occlusion; float texture_share;

#ifdef PATH_bindless
struct Paint { PAINT_MEMBERS };
// The small members are read as vectors, since NVIDIA's compiler would load each by itself.
struct Material { vec4 vectors[6]; uvec2 textures; };
layout(MATERIAL_SLOT, std430) readonly buffer Materials { Material materials[]; };
Material row = materials[indices.y];
Paint paint = Paint(row.vectors[0], row.vectors[1], row.vectors[2], row.vectors[3], row.vectors[4],
                    row.vectors[5].x, row.vectors[5].y, row.vectors[5].z, row.vectors[5].w);
#define albedo textures[nonuniformEXT(row.textures.x)]
#define glow textures[nonuniformEXT(row.textures.y)]
#else
layout(MATERIAL_SLOT) uniform Paint { PAINT_MEMBERS } paint;
layout(TEXTURE_SLOT(0)) uniform sampler2D albedo;
layout(TEXTURE_SLOT(1)) uniform sampler2D glow;
#endif

layout(location = 0) in vec4 local;
// The rows' pictures are compared bit for bit, so no compiler may arrange this in its own way.
layout(location = 0) precise out vec4 pixel;

void main() {
  vec3 arm = mat3(object.model) * local.xyz;
  vec3 world = arm + object.model[3].xyz;
  vec3 normal = normalize(arm);
  vec3 to_eye = normalize(vec3(0, 0, 4) - world);
  float n_v = max(dot(normal, to_eye), 1.0 / 128);

  vec2 uv = (local.xy + 0.5 * local.z) * paint.uv_transform.xy + paint.uv_transform.zw;
  vec3 texel = texture(albedo, uv).rgb * paint.texture_share + (1 - paint.texture_share);
  vec3 color = object.color.rgb * paint.base.rgb * texel;
  vec3 diffuse = color * (1 - paint.metallic);
  vec3 f0 = paint.specular.rgb * (paint.specular.a * (1 - paint.metallic)) + color * paint.metallic;
  float alpha = paint.roughness * paint.roughness;
  float alpha2 = alpha * alpha;

  vec3 sum = diffuse * (0.375 * paint.occlusion * local.w);
  for (int light = 0; light < LIGHTS; ++light) {
    vec3 ray = lighting.positions[light].xyz - world;
    float nearness = inversesqrt(dot(ray, ray));
    vec3 to_light = ray * nearness;
    vec3 halfway = normalize(to_light + to_eye);
    float n_l = max(dot(normal, to_light), 0);
    float n_h = max(dot(normal, halfway), 0);
    float spread = fma(n_h * n_h, alpha2 - 1, 1);
    float masking = fma(alpha, n_l + n_v, 2 * n_l * n_v * (1 - alpha));
    float gloss = alpha2 / (2 * spread * spread * masking);
    float edge = 1 - max(dot(to_eye, halfway), 0);
    float edge2 = edge * edge;
    vec3 fresnel = fma(1 - f0, vec3(edge2 * edge2 * edge), f0);
    sum = fma(fma(fresnel, vec3(gloss), diffuse),
              lighting.colors[light].rgb * (n_l * nearness * nearness), sum);
  }
  sum += paint.sheen.rgb * (paint.sheen.a * (1 - n_v) * (1 - n_v));
  sum += paint.emissive.rgb * paint.emissive.a * texture(glow, 0.5 * uv).rgb;
  pixel = vec4(sum / (sum + 0.625), object.color.a * paint.base.a);
}
