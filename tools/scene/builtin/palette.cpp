#include "scene/builtin/palette.hpp"

#include <cmath>
#include <vector>

#include <glm/common.hpp>
#include <glm/gtc/color_space.hpp>
#include <glm/gtc/constants.hpp>

namespace ferry::tool::scene::builtin {
namespace {

/// Colours are written as in CSS: 0xRRGGBB, sRGB-encoded.
using Colors = std::vector<std::uint32_t>;

glm::vec3 linear(std::uint32_t color) {
  const glm::uvec3 bytes = glm::uvec3(color >> 16U, color >> 8U, color) & 0xFFU;
  return glm::convertSRGBToLinear(glm::vec3(bytes) / 255.0F);
}

Material paint(std::uint32_t color, float roughness, float metallic = 0) {
  return {.base_color = {linear(color), 1}, .metallic = metallic, .roughness = roughness};
}

std::uint32_t add(Scene& scene, const Material& material) {
  scene.materials.push_back(material);
  return static_cast<std::uint32_t>(scene.materials.size() - 1);
}

/// `finish` in each colour, with `between` further shades from one to the next.
Shades add_shades(Scene& scene, Material finish, const Colors& colors, std::uint32_t between = 0) {
  const Shades shades{static_cast<std::uint32_t>(scene.materials.size()),
                      static_cast<std::uint32_t>(colors.size() - 1) * (between + 1) + 1};
  for (std::uint32_t i = 0; i < shades.count; ++i) {
    const std::size_t from = i / (between + 1);
    const std::size_t to = std::min(from + 1, colors.size() - 1);
    const float along = static_cast<float>(i % (between + 1)) / static_cast<float>(between + 1);
    finish.base_color = {glm::mix(linear(colors[from]), linear(colors[to]), along), 1};
    add(scene, finish);
  }
  return shades;
}

/// A texture whose colour at each UV is `texel(uv)`, repeated `repeats` times over a face.
template <class Texel>
Texture add_texture(Scene& scene, bool srgb, glm::vec2 repeats, const Texel& texel) {
  constexpr std::uint32_t side = 64;
  Image image{.width = side, .height = side, .srgb = srgb};
  for (std::uint32_t i = 0; i < side * side; ++i) {
    const glm::vec2 uv = (glm::vec2(glm::uvec2(i % side, i / side)) + 0.5F) / float{side};
    const glm::vec<3, std::uint8_t> bytes = glm::round(texel(uv) * 255.0F);
    image.rgba.insert(image.rgba.end(), {bytes.r, bytes.g, bytes.b, 255});
  }
  scene.images.push_back(std::move(image));
  return {.image = static_cast<std::uint32_t>(scene.images.size() - 1),
          .uv_transform = {repeats.x, 0, 0, 0, repeats.y, 0, 0, 0, 1}};
}

Material with_windows(Scene& scene, glm::vec2 repeats, glm::vec2 size, const glm::vec3& glow) {
  const auto pane = [size](glm::vec2 uv) {
    return all(lessThan(abs(uv - glm::vec2(0.5F, 0.45F)), size / 2.0F)) ? 1.0F : 0.0F;
  };
  Material material = paint(0xF6F3EC, 0.7F);
  material.base_color_texture = add_texture(scene, true, repeats, [&](glm::vec2 uv) {
    return glm::mix(glm::vec3(1), glm::vec3(0.12F, 0.2F, 0.3F), pane(uv));
  });
  material.emissive = glow;
  material.emissive_texture =
      add_texture(scene, true, repeats, [&](glm::vec2 uv) { return glm::vec3(pane(uv)); });
  return material;
}

Material ribbed(Scene& scene, float ribs, float roughness) {
  Material material = paint(0xFFFFFF, roughness);
  material.normal_texture = add_texture(scene, false, {ribs, 1}, [](glm::vec2 uv) {
    const glm::vec3 slope(0.6F * std::sin(uv.x * glm::two_pi<float>()), 0, 1);
    return glm::normalize(slope) / 2.0F + 0.5F;
  });
  return material;
}

}  // namespace

Palette add_palette(Scene& scene) {
  scene.samplers.emplace_back();
  const Material matte = paint(0xFFFFFF, 0.9F);
  Material lamp = paint(0xFFE9B0, 0.3F);
  lamp.emissive = {2.4F, 1.6F, 0.5F};
  Material cloud = matte;
  cloud.emissive = glm::vec3(0.3F);
  Material smoke = cloud;
  smoke.base_color.a = 0.6F;
  smoke.alpha_mode = AlphaMode::blend;
  return {
      .water = add_shades(scene, paint(0xFFFFFF, 0.3F),
                          {0xEAFBFA, 0x6FDCD6, 0x24B4C8, 0x108AB8, 0x0C66A4, 0x0C4C8C}, 3),
      .land = add_shades(
          scene, matte,
          {0xF0DDB0, 0x9CC45C, 0x6FAE50, 0x4F9450, 0x5E8858, 0x8C8880, 0x9A949C, 0xF4F4FA}, 2),
      .firs = add_shades(scene, matte, {0x1C5A48, 0x3C8450}, 3),
      .leaves = add_shades(scene, matte, {0x5FA040, 0x8DB83E, 0xE8B030, 0xE07830}, 1),
      .walls = add_shades(scene, with_windows(scene, {2, 2}, {0.34F, 0.42F}, {0.1F, 0.06F, 0.01F}),
                          {0xFAF4E8, 0xF6D27A, 0xFFFFFF, 0xEE9C84, 0xA8CCE0, 0xFBE6C4}),
      .roofs = add_shades(scene, ribbed(scene, 6, 0.7F), {0xD4603A, 0xB4442E, 0xE0804A, 0x4A5A74}),
      .cargo = add_shades(scene, ribbed(scene, 8, 0.45F),
                          {0xE8482F, 0xF5B324, 0x1FA58C, 0x2A6FD0, 0xF07F2A, 0xF1ECE0, 0x8C4FB8}),
      .white = add(scene, paint(0xF6F3EC, 0.5F)),
      .red = add(scene, paint(0xDC3828, 0.4F)),
      .navy = add(scene, paint(0x182C4C, 0.35F)),
      .wood = add(scene, paint(0xB88A5C, 0.8F)),
      .brass = add(scene, paint(0xF4C470, 0.3F, 1)),
      .cabin = add(scene, with_windows(scene, {6, 1}, {0.7F, 0.4F}, {0.01F, 0.02F, 0.03F})),
      .lamp = add(scene, lamp),
      .cloud = add(scene, cloud),
      .smoke = add(scene, smoke)};
}

}  // namespace ferry::tool::scene::builtin
