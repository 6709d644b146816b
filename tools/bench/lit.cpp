#include "bench/lit.hpp"

#include <cmath>
#include <numbers>
#include <random>

#include "bench/workload.hpp"

namespace ferry::tool::bench {
namespace {

/// A material's numbers are multiples of one over this. A product of four that are below 1 then
/// fits a float's 24 bits, so it is the same however a compiler arranges it.
constexpr float paint_steps = 64;

}  // namespace

MaterialLibrary generate_lit_materials(std::uint32_t count, std::uint32_t textures) {
  std::mt19937 random(0);
  const auto between = [&](float low, float high) {
    const float value = low + (high - low) * static_cast<float>(random() % 256) / 256;
    return std::round(value * paint_steps) / paint_steps;
  };
  const auto four = [&](float low, float high) {
    return glm::vec4{between(low, high), between(low, high), between(low, high),
                     between(low, high)};
  };
  std::vector<LitMaterial> materials;
  materials.reserve(count);
  for (std::uint32_t index = 0; index < count; ++index) {
    materials.push_back({{.base = four(0.4F, 1),
                          .emissive = four(0.2F, 0.7F),
                          .specular = four(0.1F, 0.4F),
                          .sheen = four(0.2F, 0.7F),
                          .uv_transform = four(1, 3),
                          .roughness = between(0.3F, 0.9F),
                          .metallic = between(0, 0.7F),
                          .occlusion = between(0.3F, 1),
                          .texture_share = between(0.5F, 1)},
                         {2 * index % textures, static_cast<std::uint32_t>(random() % textures)}});
  }
  return MaterialLibrary(std::move(materials));
}

Lighting lighting_at(const glm::mat4& view_projection, float phase) {
  Lighting lighting{.view_projection = view_projection};
  for (std::uint32_t light = 0; light < light_count; ++light) {
    const float angle =
        2 * std::numbers::pi_v<float> * (static_cast<float>(light) + phase) / light_count;
    lighting.positions[light] = {2 * std::cos(angle), 2 * std::sin(angle), 2, 1};
    lighting.colors[light] = 9.F * color_of(light + 1);
  }
  return lighting;
}

}  // namespace ferry::tool::bench
