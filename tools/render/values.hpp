// From a scene to the values that its draws give to ferry, on any API.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include <ferry/mesh.hpp>

#include "render/blocks.hpp"
#include "scene/camera.hpp"

namespace ferry::tool::render {

[[nodiscard]] Mesh mesh_of(const scene::Scene& scene, const scene::Object& object);
[[nodiscard]] Object object_of(const scene::Object& object);

/// Together they cover every deformation's vertices.
[[nodiscard]] std::vector<Stretch> stretches_of(const scene::Motion& motion);
/// At least one workgroup for each, in rows that any device can dispatch.
[[nodiscard]] Groups groups_for(std::uint32_t stretches);

/// It expects white_image() in place of each texture that the material lacks.
[[nodiscard]] Surface surface_of(const scene::Material& material);
[[nodiscard]] scene::Image white_image();

/// The width and height of the shadow map for a picture of this size.
[[nodiscard]] std::uint32_t shadow_map_side(std::uint32_t width, std::uint32_t height);

/// Where +Y points in an API's clip space.
enum class ClipY : std::uint8_t { up, down };

[[nodiscard]] Camera camera_block(const scene::Pose& pose, const scene::Camera& camera,
                                  std::uint32_t shadow_side, ClipY clip_y);

/// A material's texture, and what the shaders call it. Only WGSL has separate samplers.
struct Map {
  const char* name;
  const char* sampler_name;
  std::optional<scene::Texture> scene::Material::*texture;
};

inline constexpr std::array material_maps{
    Map{"base_color_map", "base_color_sampler", &scene::Material::base_color_texture},
    Map{"metallic_roughness_map", "metallic_roughness_sampler",
        &scene::Material::metallic_roughness_texture},
    Map{"normal_map", "normal_sampler", &scene::Material::normal_texture},
    Map{"occlusion_map", "occlusion_sampler", &scene::Material::occlusion_texture},
    Map{"emissive_map", "emissive_sampler", &scene::Material::emissive_texture}};

}  // namespace ferry::tool::render
