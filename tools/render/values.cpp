#include "render/values.hpp"

#include <algorithm>
#include <bit>

#include <glm/geometric.hpp>
#include <glm/gtc/matrix_access.hpp>
#include <glm/matrix.hpp>

namespace ferry::tool::render {
namespace {

Lookup lookup_of(const std::optional<scene::Texture>& texture) {
  if (!texture) return {};
  return {glm::row(texture->uv_transform, 0), glm::row(texture->uv_transform, 1), texture->uv_set};
}

Thing thing_of(const scene::Object& object, const scene::Primitive& primitive) {
  return {Mesh::indexed(primitive.index_count, primitive.first_index,
                        static_cast<std::int32_t>(primitive.first_vertex)),
          {glm::mat4x3(object.transform), object.normal_transform(), object.mirrored()}};
}

}  // namespace

std::vector<Thing> things_of(const scene::Scene& scene) {
  std::vector<Thing> things;
  things.reserve(scene.objects.size());
  for (const scene::Object& object : scene.objects) {
    things.push_back(thing_of(object, scene.primitives[object.primitive]));
  }
  return things;
}

/// A scale of zero makes the stand-in a flat normal map.
Surface surface_of(const scene::Material& material) {
  return {.base_color = material.base_color,
          .emissive = material.emissive,
          .metallic = material.metallic,
          .roughness = material.roughness,
          .normal_scale = material.normal_texture ? material.normal_scale : 0,
          .occlusion_strength = material.occlusion_strength,
          .alpha_cutoff = material.alpha_cutoff,
          .alpha_mode = material.alpha_mode,
          .unlit = material.unlit,
          .base_color_lookup = lookup_of(material.base_color_texture),
          .metallic_roughness_lookup = lookup_of(material.metallic_roughness_texture),
          .normal_lookup = lookup_of(material.normal_texture),
          .occlusion_lookup = lookup_of(material.occlusion_texture),
          .emissive_lookup = lookup_of(material.emissive_texture)};
}

scene::Image white_image() { return {.width = 1, .height = 1, .rgba = {255, 255, 255, 255}}; }

/// About two texels to a pixel, up to the largest image that every device allows.
std::uint32_t shadow_map_side(std::uint32_t width, std::uint32_t height) {
  return std::clamp(std::bit_ceil(2 * std::max(width, height)), 512U, 4096U);
}

Camera camera_block(const scene::Scene& scene, const scene::Camera& camera,
                    std::uint32_t shadow_side, ClipY clip_y) {
  glm::mat4 flip(1);
  if (clip_y == ClipY::down) flip[1][1] = -1;
  const glm::mat4 from_sun = scene::sun_view_projection(scene);
  const glm::mat4 rows = glm::transpose(from_sun);
  const float shadow_width = 2 / std::min(length(glm::vec3(rows[0])), length(glm::vec3(rows[1])));
  const scene::Lighting& light = scene.lighting;
  return {.view_projection = flip * camera.view_projection,
          .sun_view_projection = flip * from_sun,
          .eye = camera.eye,
          .shadow_texel = shadow_width / static_cast<float>(shadow_side),
          .to_sun = glm::normalize(light.to_sun),
          .sun = light.sun,
          .zenith = light.zenith,
          .horizon = light.horizon,
          .ground = light.ground,
          .backdrop = light.backdrop,
          .haze_density = light.haze_distance > 0 ? 1 / light.haze_distance : 0};
}

}  // namespace ferry::tool::render
