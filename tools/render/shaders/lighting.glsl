// Light on a metallic-roughness surface: a sun with shadows, lamps without, and surroundings given
// by a formula.

layout(set = 0, binding = 1) uniform sampler2DShadow shadow_map;

const uint light_directional = 0, light_local = 1;

struct Light {
  vec3 position;
  uint kind;
  vec3 direction;
  float inverse_range;
  vec3 color;
  float cone_scale;
  float cone_offset;
};

layout(set = 0, binding = 2) readonly buffer Lights { Light lights[]; };

const float pi = 3.14159265;

struct Point {
  vec3 normal;
  vec3 to_eye;
  vec3 diffuse;
  vec3 specular;  // at normal incidence
  float roughness;
};

// The share of the sun that reaches a place. Looking from just off the surface keeps it from
// shading itself.
float sun_visibility(vec3 world, vec3 normal) {
  vec3 clip = (camera.sun_view_projection * vec4(world + normal * 2 * camera.shadow_texel, 1)).xyz;
  vec2 texel = 1.0 / textureSize(shadow_map, 0);
  float sum = 0;
  for (int tap = 0; tap < 4; ++tap) {
    vec2 offset = (vec2(tap & 1, tap >> 1) - 0.5) * 1.5 * texel;
    sum += textureLod(shadow_map, vec3(clip.xy * 0.5 + 0.5 + offset, clip.z), 0);
  }
  return sum / 4;
}

// The BRDF of the glTF specification's appendix B, times the cosine.
vec3 reflectance(Point p, vec3 to_light) {
  vec3 halfway = unit(to_light + p.to_eye);
  float nl = max(dot(p.normal, to_light), 0);
  float nv = max(dot(p.normal, p.to_eye), 1e-4);
  float nh = clamp(dot(p.normal, halfway), 0, 1);
  float a2 = pow(p.roughness, 4);
  float spread = nh * nh * (a2 - 1) + 1;
  float distribution = a2 / (pi * spread * spread);
  float visibility = 0.5 / (nl * sqrt(mix(nv * nv, 1, a2)) + nv * sqrt(mix(nl * nl, 1, a2)));
  vec3 fresnel = mix(p.specular, vec3(1), pow(clamp(1 - dot(p.to_eye, halfway), 0, 1), 5));
  return ((1 - fresnel) * p.diffuse / pi + fresnel * distribution * visibility) * nl;
}

// With the falloff that KHR_lights_punctual recommends.
vec3 lamplight(Point p, vec3 world) {
  vec3 sum = vec3(0);
  for (uint i = 0; i < camera.light_count; ++i) {
    Light light = lights[i];
    bool local = light.kind == light_local;
    vec3 to_light = local ? light.position - world : -light.direction;
    float squared = max(dot(to_light, to_light), 1e-20);
    to_light = unit(to_light);
    float spent = min(squared * light.inverse_range * light.inverse_range, 1);
    float cone = clamp(light.cone_offset - dot(light.direction, to_light) * light.cone_scale, 0, 1);
    float strength = local ? (1 - spent * spent) * cone * cone / squared : 1;
    sum += reflectance(p, to_light) * min(light.color * strength, 1e6);
  }
  return sum;
}

// The surroundings in one direction, blurred as a surface of this roughness would blur them. The
// horizon and the glow around the sun give a mirror something to show.
vec3 surroundings(vec3 direction, float roughness) {
  float blur = mix(0.03, 1.3, roughness * roughness);
  vec3 sky = mix(camera.horizon, camera.zenith, smoothstep(-blur, 0.6 + blur, direction.y));
  float glow = smoothstep(0.86 - blur, 0.9 + blur / 2, dot(direction, camera.to_sun));
  return mix(camera.ground, sky, smoothstep(-blur, blur, direction.y)) +
         camera.sun * glow * mix(0.4, 0.08, roughness);
}

// The split-sum approximation, with the fit from Karis, "Physically Based Shading on Mobile".
vec3 ambient_light(Point p) {
  vec4 fit = p.roughness * vec4(-1, -0.0275, -0.572, 0.022) + vec4(1, 0.0425, 1.04, -0.04);
  float grazing = min(fit.x * fit.x, exp2(-9.28 * max(dot(p.normal, p.to_eye), 0))) * fit.x + fit.y;
  vec2 scale_bias = vec2(-1.04, 1.04) * grazing + fit.zw;
  vec3 reflected = max(p.specular * scale_bias.x + scale_bias.y, 0);
  return reflected * surroundings(reflect(-p.to_eye, p.normal), p.roughness) +
         (1 - reflected) * p.diffuse * surroundings(p.normal, 1);
}

// Leaves colours as they are up to a knee, then bends them towards white.
vec3 tone_map(vec3 light) {
  const float knee = 0.75;
  float peak = max(light.r, max(light.g, light.b));
  if (peak <= knee) return light;
  float bent = 1 - (1 - knee) * (1 - knee) / (peak + 1 - 2 * knee);
  return mix(vec3(bent), light * (bent / peak), 1 / (1 + 0.15 * (peak - bent)));
}
