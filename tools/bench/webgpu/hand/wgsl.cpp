#include "bench/webgpu/hand/wgsl.hpp"

#include <fmt/core.h>

namespace ferry::tool::bench::on_webgpu::hand {
namespace {

constexpr std::string_view object_wgsl = R"(
struct Object { model: mat4x4f, color: vec4f }
)";
constexpr std::string_view loose_object_wgsl = R"(
struct Object { model: mat4x4f, tint: vec3f, glow: vec3f, grade: mat3x3f, gain: f32, lit: u32 }
)";
constexpr std::string_view structs_wgsl = R"(
struct Camera { view_projection: mat4x4f }
struct Lighting { view_projection: mat4x4f, positions: array<vec4f, 4>, colors: array<vec4f, 4> }
struct Surface { layers: array<vec4f, 4> }
struct Paint {
  base: vec4f, emissive: vec4f, specular: vec4f, sheen: vec4f, uv_transform: vec4f,
  roughness: f32, metallic: f32, occlusion: f32, texture_share: f32,
}
)";
constexpr std::string_view uniform_wgsl = R"(
@group(1) @binding(0) var<uniform> the_object: Object;
fn object(draw: u32) -> Object { return the_object; }
)";
constexpr std::string_view storage_wgsl = R"(
@group(1) @binding(0) var<storage, read> objects: array<Object>;
fn object(draw: u32) -> Object { return objects[object_of(draw)]; }
)";
constexpr std::string_view unordered_wgsl = R"(
fn object_of(draw: u32) -> u32 { return draw; }
)";
constexpr std::string_view ordered_wgsl = R"(
@group(1) @binding(1) var<storage, read> order: array<u32>;
fn object_of(draw: u32) -> u32 { return order[draw]; }
)";
constexpr std::string_view own_joints_wgsl = R"(
@group(1) @binding(1) var<storage, read> joints: array<mat4x4f>;
fn joints_at(draw: u32, index: u32) -> mat4x4f { return joints[index]; }
fn joints_length(draw: u32) -> u32 { return arrayLength(&joints); }
)";
constexpr std::string_view all_joints_wgsl = R"(
@group(1) @binding(1) var<storage, read> joints: array<mat4x4f>;
@group(1) @binding(2) var<storage, read> skeletons: array<vec2u>;
fn joints_at(draw: u32, index: u32) -> mat4x4f { return joints[skeletons[draw].x + index]; }
fn joints_length(draw: u32) -> u32 { return skeletons[draw].y; }
)";
/// In these three, {0} is the accessor's name and {1} is the block's type.
constexpr std::string_view frame_wgsl = R"(
@group(0) @binding(0) var<uniform> the_frame: {1};
fn {0}() -> {1} {{ return the_frame; }}
)";
constexpr std::string_view own_material_wgsl = R"(
@group(2) @binding(2) var<uniform> the_material: {1};
fn {0}(draw: u32) -> {1} {{ return the_material; }}
)";
constexpr std::string_view table_wgsl = R"(
struct Material {{ block: {1}, textures: vec4u }}
@group(0) @binding(2) var<storage, read> materials: array<Material>;
@group(0) @binding(3) var<storage, read> material_of: array<u32>;
fn {0}(draw: u32) -> {1} {{ return materials[material_of[object_of(draw)]].block; }}
)";
constexpr std::string_view textures_wgsl = R"(
@group(0) @binding(1) var nearest: sampler;
@group(2) @binding(0) var albedo: texture_2d<f32>;
@group(2) @binding(1) var glow: texture_2d<f32>;
)";
constexpr std::string_view layers_wgsl = R"(
@group(2) @binding(2) var<uniform> layers: array<vec4f, {}>;
fn surface_layers(draw: u32, index: u32) -> vec4f {{ return layers[index]; }}
)";

/// The structs, the per-frame block and the objects.
std::string common_declarations(Kind kind, Objects objects) {
  const bool lit = kind == Kind::lit;
  std::string wgsl(structs_wgsl);
  wgsl += kind == Kind::repacked ? loose_object_wgsl : object_wgsl;
  wgsl += objects == Objects::uniform ? uniform_wgsl : storage_wgsl;
  wgsl += objects == Objects::ordered ? ordered_wgsl : unordered_wgsl;
  return wgsl + fmt::format(frame_wgsl, lit ? "lighting" : "camera", lit ? "Lighting" : "Camera");
}

}  // namespace

std::string surface_declarations(Objects objects, std::size_t size) {
  return common_declarations(Kind::materials, objects).append(textures_wgsl) +
         fmt::format(layers_wgsl, layers_of_size(size));
}

std::string declarations(const Workload& workload, Objects objects, MaterialBlocks blocks) {
  const bool lit = workload.kind == Kind::lit;
  std::string wgsl = common_declarations(workload.kind, objects);
  if (workload.kind == Kind::skinned)
    wgsl += objects == Objects::uniform ? own_joints_wgsl : all_joints_wgsl;
  if (workload.textures == 0) return wgsl;
  wgsl += textures_wgsl;
  return wgsl +
         fmt::format(fmt::runtime(blocks == MaterialBlocks::table ? table_wgsl : own_material_wgsl),
                     lit ? "paint" : "surface", lit ? "Paint" : "Surface");
}

}  // namespace ferry::tool::bench::on_webgpu::hand
