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

}  // namespace

Mesh mesh_of(const scene::Scene& scene, const scene::Object& object) {
  const scene::Primitive& primitive = scene.primitives[object.primitive];
  const std::uint32_t first_vertex =
      object.deformation ? scene.motion.deformations[*object.deformation].first_vertex
                         : primitive.first_vertex;
  return Mesh::indexed(primitive.index_count, primitive.first_index,
                       static_cast<std::int32_t>(first_vertex));
}

Object object_of(const scene::Object& object) {
  return {glm::mat4x3(object.transform), object.normal_transform(), object.mirrored()};
}

std::vector<Stretch> stretches_of(const scene::Motion& motion) {
  std::vector<Stretch> stretches;
  for (const scene::Deformation& bent : motion.deformations) {
    const scene::Shape& shape = motion.shapes[bent.shape];
    for (std::uint32_t done = 0; done < shape.vertices.count; done += Stretch::longest) {
      const std::uint32_t count = std::min(shape.vertices.count - done, Stretch::longest);
      stretches.push_back({.vertices = {shape.vertices.first + done, count},
                           .first_output = bent.first_vertex + done,
                           .first_weight = bent.weights.first,
                           .first_joint = bent.joints.first,
                           .faceted = shape.faceted ? 1U : 0U});
    }
  }
  return stretches;
}

Groups groups_for(std::uint32_t stretches) {
  constexpr std::uint32_t widest = 128;
  return {std::min(stretches, widest), (stretches + widest - 1) / widest};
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

Camera camera_block(const scene::Pose& pose, const scene::Camera& camera, std::uint32_t shadow_side,
                    ClipY clip_y) {
  glm::mat4 flip(1);
  if (clip_y == ClipY::down) flip[1][1] = -1;
  const glm::mat4 from_sun = scene::sun_view_projection(pose);
  const glm::mat4 rows = glm::transpose(from_sun);
  const float shadow_width = 2 / std::min(length(glm::vec3(rows[0])), length(glm::vec3(rows[1])));
  const scene::Lighting& light = pose.lighting();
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
          .haze_density = light.haze_distance > 0 ? 1 / light.haze_distance : 0,
          .to_distant_eye = camera.orthographic ? -camera.forward : glm::vec3(0),
          .light_count = static_cast<std::uint32_t>(pose.lights().size())};
}

}  // namespace ferry::tool::render
