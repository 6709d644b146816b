#include "bench/webgpu/shaders.hpp"

#include <fmt/core.h>

#include "bench/materials.hpp"

namespace ferry::tool::bench::on_webgpu {
namespace {

constexpr std::string_view common_wgsl = R"(
struct Varyings {
  // The rows' pictures are compared bit for bit, across shaders.
  @builtin(position) @invariant position: vec4f,
  @location(0) value: vec4f,
  @location(1) @interpolate(flat, either) draw: u32,
}

// The workload's camera has +Y downwards.
fn project(view_projection: mat4x4f, model: mat4x4f, position: vec3f) -> vec4f {
  return (view_projection * (model * vec4f(position, 1))) * vec4f(1, -1, 1, 1);
}
)";

constexpr std::string_view place_wgsl = R"(
@vertex fn vertex(@location(0) position: vec3f, @location(1) brightness: f32,
                  @builtin(instance_index) draw: u32) -> Varyings {
  let own = object(draw);
  return Varyings(project(camera().view_projection, own.model, position),
                  vec4f(own.color.rgb * brightness, own.color.a), draw);
}
)";

/// grade.glsl. It takes the members of a LooseObject and those of a PackedObject alike.
constexpr std::string_view graded_wgsl = R"(
@vertex fn vertex(@location(0) position: vec3f, @location(1) brightness: f32,
                  @builtin(instance_index) draw: u32) -> Varyings {
  let own = object(draw);
  var color = fma(own.grade[0].rgb, own.tint.rrr, own.glow.rgb);
  color = fma(own.grade[1].rgb, own.tint.ggg, color);
  color = fma(own.grade[2].rgb, own.tint.bbb, color);
  let gain = select(0.7 * own.gain, own.gain, bool(own.lit));
  return Varyings(project(camera().view_projection, own.model, position),
                  vec4f(color * (gain * brightness), 1), draw);
}
)";

/// skinned.vert.
constexpr std::string_view skinned_wgsl = R"(
@vertex fn vertex(@location(0) position: vec3f, @location(1) brightness: f32,
                  @builtin(instance_index) draw: u32, @builtin(vertex_index) corner: u32) -> Varyings {
  let own = object(draw);
  let count = joints_length(draw);
  var sum = mat4x4f();
  for (var joint = corner / 2; joint < count; joint += 4) { sum += joints_at(draw, joint); }
  let color = own.color * (f32(count + 64) / 128);
  return Varyings(project(camera().view_projection, own.model * (sum * (1 / sum[3][3])), position),
                  vec4f(color.rgb * brightness, color.a), draw);
}
)";

/// shadow.vert.
constexpr std::string_view depth_wgsl = R"(
@vertex fn vertex(@location(0) position: vec3f,
                  @builtin(instance_index) draw: u32) -> @builtin(position) @invariant vec4f {
  return project(lighting().view_projection, object(draw).model, position);
}
)";

constexpr std::string_view color_wgsl = R"(
@fragment fn fragment(@location(0) color: vec4f) -> @location(0) vec4f { return color; }
)";

/// textured.frag. It needs `pipeline_number` and `texel(uv)`.
constexpr std::string_view textured_wgsl = R"(
@fragment fn fragment(in: Varyings) -> @location(0) vec4f {
  let layers = surface(in.draw).layers;
  let sum = layers[0] + 3 * layers[1] + 5 * layers[2] + 7 * layers[3];
  let tint = fract(sum.rgb + sum.a + f32(pipeline_number) / 32);
  // Halving is exact, so it makes no difference how a compiler fuses this.
  return vec4f(0.5 * fma(in.value.rgb, texel(in.position.xy / 8), tint), 1);
}
)";

/// surface.glsl. It needs `layer_count`.
constexpr std::string_view surface_wgsl = R"(
@fragment fn fragment(in: Varyings) -> @location(0) vec4f {
  var sum = vec4f();
  for (var layer = 0u; layer < layer_count; layer++) {
    sum += f32(2 * layer + 1) * surface_layers(in.draw, layer);
  }
  let tint = fract(sum.rgb + sum.a);
  let uv = in.position.xy / 8;
  let lit = fma(in.value.rgb, textureSample(albedo, nearest, uv).rgb,
                0.5 * textureSample(glow, nearest, uv / 2).rgb);
  return vec4f(fma(lit, vec3f(0.33), 0.5 * tint), 1);
}
)";

/// lit.vert and lit.frag. WGSL has no `precise`, and a driver may fuse and regroup arithmetic
/// according to where its operands come from. So a bare `*` is used only where the result is exact,
/// as it is among a material's numbers, and every other product is an fma().
constexpr std::string_view lit_wgsl = R"(
@vertex fn vertex(@location(0) position: vec3f, @location(1) brightness: f32,
                  @builtin(instance_index) draw: u32) -> Varyings {
  return Varyings(project(lighting().view_projection, object(draw).model, position),
                  vec4f(position, brightness), draw);
}

// This addend is too small to show, and keeps an fma() from becoming a product again.
const tiny = 1e-18f;
fn times(a: f32, b: f32) -> f32 { return fma(a, b, tiny); }
fn tinted(a: vec3f, b: vec3f) -> vec3f { return fma(a, b, vec3f(tiny)); }
fn scaled(a: vec3f, b: f32) -> vec3f { return tinted(a, vec3f(b)); }
fn inner(a: vec3f, b: vec3f) -> f32 { return fma(a.x, b.x, fma(a.y, b.y, times(a.z, b.z))); }
fn unit(a: vec3f) -> vec3f { return scaled(a, inverseSqrt(inner(a, a))); }
fn turned(m: mat4x4f, a: vec3f, start: vec3f) -> vec3f {
  return fma(m[0].xyz, a.xxx, fma(m[1].xyz, a.yyy, fma(m[2].xyz, a.zzz, start)));
}

@fragment fn fragment(in: Varyings) -> @location(0) vec4f {
  let own = object(in.draw);
  let coat = paint(in.draw);
  var lights = lighting();
  let world = turned(own.model, in.value.xyz, own.model[3].xyz);
  let normal = unit(turned(own.model, in.value.xyz, vec3f(tiny)));
  let to_eye = unit(vec3f(0, 0, 4) - world);
  let n_v = max(inner(normal, to_eye), 1.0 / 128);

  let uv = fma(fma(in.value.zz, vec2f(0.5), in.value.xy), coat.uv_transform.xy, coat.uv_transform.zw);
  let texel = fma(textureSample(albedo, nearest, uv).rgb, vec3f(coat.texture_share),
                  vec3f(1 - coat.texture_share));
  let color = tinted(tinted(own.color.rgb, coat.base.rgb), texel);
  let diffuse = scaled(color, 1 - coat.metallic);
  let f0 = fma(color, vec3f(coat.metallic), coat.specular.rgb * (coat.specular.a * (1 - coat.metallic)));
  let alpha = coat.roughness * coat.roughness;
  let alpha2 = alpha * alpha;

  var sum = scaled(diffuse, times(0.375 * coat.occlusion, in.value.w));
  for (var light = 0; light < 4; light++) {
    let ray = lights.positions[light].xyz - world;
    let nearness = inverseSqrt(inner(ray, ray));
    let halfway = unit(fma(ray, vec3f(nearness), to_eye));
    let n_l = max(inner(normal, scaled(ray, nearness)), 0);
    let n_h = max(inner(normal, halfway), 0);
    let spread = fma(times(n_h, n_h), alpha2 - 1, 1);
    let masking = fma(alpha, n_l + n_v, times(times(n_l, n_v), 2 * (1 - alpha)));
    let gloss = times(0.5 * alpha2, 1 / times(times(spread, spread), masking));
    let edge = 1 - max(inner(to_eye, halfway), 0);
    let edge2 = times(edge, edge);
    let fresnel = fma(1 - f0, vec3f(times(times(edge2, edge2), edge)), f0);
    sum = fma(fma(fresnel, vec3f(gloss), diffuse),
              scaled(lights.colors[light].rgb, times(times(n_l, nearness), nearness)), sum);
  }
  sum = fma(coat.sheen.rgb * coat.sheen.a, vec3f(times(1 - n_v, 1 - n_v)), sum);
  sum = fma(coat.emissive.rgb * coat.emissive.a, textureSample(glow, nearest, 0.5 * uv).rgb, sum);
  return vec4f(tinted(sum, 1 / (sum + 0.625)), times(own.color.a, coat.base.a));
}
)";

/// job.comp.
constexpr std::string_view store_wgsl = R"(
struct Result { model: mat4x4f, color: vec4f }
@compute @workgroup_size(1) fn compute() {
  let own = job(0);
  results[own.index] = Result(own.model, vec4f(own.color, 1));
}
)";

std::string textured_with(std::uint32_t pipeline, std::string_view more_texels) {
  return fmt::format(
      "{}{}{}const pipeline_number = {}u;\n"
      "fn texel(uv: vec2f) -> vec3f {{ return textureSample(albedo, nearest, uv).rgb{}; }}\n",
      common_wgsl, place_wgsl, textured_wgsl, pipeline, more_texels);
}

}  // namespace

std::string wgsl_of(Kind kind, std::uint32_t pipeline) {
  if (kind == Kind::textured) return textured_with(pipeline, "");
  if (kind == Kind::repacked) return fmt::format("{}{}{}", common_wgsl, graded_wgsl, color_wgsl);
  if (kind == Kind::materials) {
    return fmt::format("{}{}{}const layer_count = {}u;\n", common_wgsl, place_wgsl, surface_wgsl,
                       layers_of_size(pipeline));
  }
  if (kind == Kind::lit) return fmt::format("{}{}", common_wgsl, lit_wgsl);
  return fmt::format("{}{}{}", common_wgsl, kind == Kind::skinned ? skinned_wgsl : place_wgsl,
                     color_wgsl);
}

std::string shadow_wgsl() { return fmt::format("{}{}", common_wgsl, depth_wgsl); }

std::string job_wgsl() { return std::string(store_wgsl); }

std::string spare_wgsl() { return textured_with(0, " + textureSample(glow, nearest, uv).rgb"); }

}  // namespace ferry::tool::bench::on_webgpu
