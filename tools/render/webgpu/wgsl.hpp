// The shaders of ../shaders in WGSL; the comments there explain the formulas. They declare no block
// and no texture: ferry writes those from family.cpp, and nothing here knows the routes.
#pragma once

#include <string_view>

namespace ferry::tool::render::on_webgpu {

inline constexpr std::string_view unit_wgsl = R"(
fn unit(v: vec3f) -> vec3f {
  let largest = max(abs(v.x), max(abs(v.y), abs(v.z)));
  return select(v, normalize(v / largest), largest > 0);
}
)";

inline constexpr std::string_view lookup_wgsl = R"(
const uv_second = 1u;
const alpha_mask = 1u;
const alpha_blend = 2u;

// `uvs` holds both sets.
fn uv_of(lookup: Lookup, uvs: vec4f) -> vec2f {
  let chosen = select(uvs.xy, uvs.zw, lookup.uv_set == uv_second);
  let u = lookup.to_u;
  let v = lookup.to_v;
  return mat3x2f(u.x, v.x, u.y, v.y, u.z, v.z) * vec3f(chosen, 1);
}
)";

inline constexpr std::string_view shadow_wgsl = R"(
fn seen_from_sun(position: vec3f, draw: u32) -> vec4f {
  return camera().sun_view_projection * vec4f(object(draw).model * vec4f(position, 1), 1);
}

@vertex fn solid_vertex(@location(0) position: vec3f, @builtin(instance_index) draw: u32)
    -> @builtin(position) @invariant vec4f {
  return seen_from_sun(position, draw);
}

struct Cutout {
  @builtin(position) @invariant clip: vec4f,
  @location(0) uv: vec2f,
  @location(1) alpha: f32,
  @location(2) @interpolate(flat, either) draw: u32,
}

@vertex fn cutout_vertex(@location(0) position: vec3f, @location(3) uvs: vec4f,
                         @location(4) color: vec4f, @builtin(instance_index) draw: u32) -> Cutout {
  let uv = uv_of(surface(draw).base_color_lookup, uvs);
  return Cutout(seen_from_sun(position, draw), uv, color.a, draw);
}

@fragment fn cutout_fragment(in: Cutout) {
  let material = surface(in.draw);
  let texel = textureSample(base_color_map, base_color_sampler, in.uv);
  if material.base_color.a * in.alpha * texel.a < material.alpha_cutoff { discard; }
}
)";

inline constexpr std::string_view lighting_wgsl = R"(
const pi = 3.14159265;
const light_local = 1u;

struct Point {
  normal: vec3f,
  to_eye: vec3f,
  diffuse: vec3f,
  specular: vec3f,
  roughness: f32,
}

fn shadow_tap(clip: vec3f, offset: vec2f) -> f32 {
  let uv = clip.xy * vec2f(0.5, -0.5) + 0.5 + offset / vec2f(textureDimensions(shadow_map));
  return textureSampleCompareLevel(shadow_map, shadow_sampler, uv, clip.z);
}

fn sun_visibility(view: Camera, world: vec3f, normal: vec3f) -> f32 {
  let clip = (view.sun_view_projection * vec4f(world + normal * 2 * view.shadow_texel, 1)).xyz;
  return (shadow_tap(clip, vec2f(-0.75, -0.75)) + shadow_tap(clip, vec2f(0.75, -0.75)) +
          shadow_tap(clip, vec2f(-0.75, 0.75)) + shadow_tap(clip, vec2f(0.75, 0.75))) / 4;
}

fn reflectance(p: Point, to_light: vec3f) -> vec3f {
  let halfway = unit(to_light + p.to_eye);
  let nl = max(dot(p.normal, to_light), 0.0);
  let nv = max(dot(p.normal, p.to_eye), 1e-4);
  let nh = saturate(dot(p.normal, halfway));
  let a2 = pow(p.roughness, 4.0);
  let spread = nh * nh * (a2 - 1) + 1;
  let distribution = a2 / (pi * spread * spread);
  let visibility = 0.5 / (nl * sqrt(mix(nv * nv, 1.0, a2)) + nv * sqrt(mix(nl * nl, 1.0, a2)));
  let fresnel = mix(p.specular, vec3f(1), pow(saturate(1 - dot(p.to_eye, halfway)), 5.0));
  return ((1 - fresnel) * p.diffuse / pi + fresnel * distribution * visibility) * nl;
}

fn lamplight(view: Camera, p: Point, world: vec3f) -> vec3f {
  var sum = vec3f(0);
  for (var i = 0u; i < view.light_count; i++) {
    let light = Lights[i];
    let local = light.kind == light_local;
    let offset = select(-light.direction, light.position - world, local);
    let squared = max(dot(offset, offset), 1e-20);
    let to_light = unit(offset);
    let spent = min(squared * light.inverse_range * light.inverse_range, 1.0);
    let cone = saturate(light.cone_offset - dot(light.direction, to_light) * light.cone_scale);
    let strength = select(1.0, (1 - spent * spent) * cone * cone / squared, local);
    sum += reflectance(p, to_light) * min(light.color * strength, vec3f(1e6));
  }
  return sum;
}

fn surroundings(view: Camera, direction: vec3f, roughness: f32) -> vec3f {
  let blur = mix(0.03, 1.3, roughness * roughness);
  let sky = mix(view.horizon, view.zenith, smoothstep(-blur, 0.6 + blur, direction.y));
  let glow = smoothstep(0.86 - blur, 0.9 + blur / 2, dot(direction, view.to_sun));
  return mix(view.ground, sky, smoothstep(-blur, blur, direction.y)) +
         view.sun * glow * mix(0.4, 0.08, roughness);
}

fn ambient_light(view: Camera, p: Point) -> vec3f {
  let fit = p.roughness * vec4f(-1, -0.0275, -0.572, 0.022) + vec4f(1, 0.0425, 1.04, -0.04);
  let grazing = min(fit.x * fit.x, exp2(-9.28 * max(dot(p.normal, p.to_eye), 0.0))) * fit.x + fit.y;
  let scale_bias = vec2f(-1.04, 1.04) * grazing + fit.zw;
  let reflected = max(p.specular * scale_bias.x + scale_bias.y, vec3f(0));
  return reflected * surroundings(view, reflect(-p.to_eye, p.normal), p.roughness) +
         (1 - reflected) * p.diffuse * surroundings(view, p.normal, 1.0);
}

fn tone_map(light: vec3f) -> vec3f {
  const knee = 0.75;
  let peak = max(light.r, max(light.g, light.b));
  if peak <= knee { return light; }
  let bent = 1 - (1 - knee) * (1 - knee) / (peak + 1 - 2 * knee);
  return mix(vec3f(bent), light * (bent / peak), 1 / (1 + 0.15 * (peak - bent)));
}
)";

inline constexpr std::string_view mesh_wgsl = R"(
struct Varyings {
  @builtin(position) @invariant clip: vec4f,
  @location(0) from_eye: vec3f,
  @location(1) normal: vec3f,   // zero on points and lines that have none
  @location(2) tangent: vec4f,  // w is zero where the mesh has none
  @location(3) color: vec4f,
  @location(4) base_color_uv: vec2f,
  @location(5) metallic_roughness_uv: vec2f,
  @location(6) normal_uv: vec2f,
  @location(7) occlusion_uv: vec2f,
  @location(8) emissive_uv: vec2f,
  @location(9) @interpolate(flat, either) draw: u32,
}

@vertex fn vertex(@location(0) position: vec3f, @location(1) normal: vec3f,
                  @location(2) tangent: vec4f, @location(3) uvs: vec4f, @location(4) color: vec4f,
                  @builtin(instance_index) draw: u32) -> Varyings {
  let view = camera();
  let own = object(draw);
  let material = surface(draw);
  let world = own.model * vec4f(position, 1);
  return Varyings(
      view.view_projection * vec4f(world, 1), world - view.eye, own.normal * normal,
      vec4f(own.model * vec4f(tangent.xyz, 0), select(tangent.w, -tangent.w, own.mirrored)), color,
      uv_of(material.base_color_lookup, uvs), uv_of(material.metallic_roughness_lookup, uvs),
      uv_of(material.normal_lookup, uvs), uv_of(material.occlusion_lookup, uvs),
      uv_of(material.emissive_lookup, uvs), draw);
}

fn tangent_frame(in: Varyings, n: vec3f) -> mat3x3f {
  let uv_dx = dpdx(in.normal_uv);
  let uv_dy = dpdy(in.normal_uv);
  let dx = dpdx(in.from_eye);
  let dy = dpdy(in.from_eye);
  let orientation = sign(uv_dx.x * uv_dy.y - uv_dx.y * uv_dy.x);
  let right = (dx * uv_dy.y - dy * uv_dx.y) * orientation;
  let up = (dx * uv_dy.x - dy * uv_dx.x) * orientation;

  let given = in.tangent.w != 0;
  let along = select(right, in.tangent.xyz, given);
  let t = unit(along - n * dot(n, along));
  let b = cross(n, t);
  return mat3x3f(t, b * sign(select(dot(b, up), in.tangent.w, given)), n);
}

fn mapped_normal(in: Varyings, n: vec3f, scale: f32) -> vec3f {
  let bent = textureSample(normal_map, normal_sampler, in.normal_uv).xyz * 2 - 1;
  return unit(tangent_frame(in, n) * vec3f(bent.xy * scale, bent.z));
}

fn shade(in: Varyings, view: Camera, material: Surface, base: vec3f, side: f32) -> vec3f {
  let n = unit(in.normal);
  let finish =
      textureSample(metallic_roughness_map, metallic_roughness_sampler, in.metallic_roughness_uv);
  let metallic = saturate(material.metallic * finish.b);
  let roughness = clamp(material.roughness * finish.g, 0.06, 1.0);
  let perspective = all(view.to_distant_eye == vec3f(0));
  let to_eye = select(view.to_distant_eye, -unit(in.from_eye), perspective);
  let p = Point(mapped_normal(in, n, material.normal_scale) * side, to_eye,
                base * (1 - metallic), mix(vec3f(0.04), base, metallic), roughness);
  let occlusion = textureSample(occlusion_map, occlusion_sampler, in.occlusion_uv).r;
  let emitted =
      material.emissive * textureSample(emissive_map, emissive_sampler, in.emissive_uv).rgb;
  let world = view.eye + in.from_eye;
  let light = reflectance(p, view.to_sun) * view.sun * sun_visibility(view, world, n * side) +
              lamplight(view, p, world) +
              ambient_light(view, p) * mix(1.0, occlusion, material.occlusion_strength);
  return select(tone_map(light + emitted), base + emitted, all(n == vec3f(0)));
}

// As in mesh.frag, no choice that hangs on the material is a branch.
@fragment fn fragment(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
  let view = camera();
  let material = surface(in.draw);
  let base = material.base_color * in.color *
             textureSample(base_color_map, base_color_sampler, in.base_color_uv);
  let shaded = shade(in, view, material, base.rgb, select(-1.0, 1.0, front));
  let lit = select(shaded, base.rgb, material.unlit);
  if (material.alpha_mode == alpha_mask) & (base.a < material.alpha_cutoff) { discard; }

  let depth = length(in.from_eye * view.haze_density);
  let clarity = exp(-depth * depth * depth * depth);
  let alpha = select(1.0, base.a, material.alpha_mode == alpha_blend);
  return vec4f(mix(view.backdrop, lit, clarity), alpha);
}
)";

}  // namespace ferry::tool::render::on_webgpu
