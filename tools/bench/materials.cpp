#include "bench/materials.hpp"

#include <random>

#include "bench/library.hpp"

namespace ferry::tool::bench {
namespace {

/// Gives every number a new value: a multiple of 1/256, which the shader sums exactly.
AnySurface repainted(AnySurface surface, std::mt19937& random) {
  const auto next = [&] { return static_cast<float>(random() % 256) / 256; };
  std::visit(
      [&](auto& sized) {
        for (glm::vec4& layer : sized.layers) layer = {next(), next(), next(), next()};
      },
      surface);
  return surface;
}

}  // namespace

std::vector<Material> generate_materials(std::uint32_t count) {
  const std::array<AnySurface, surface_sizes> blanks{Surface<4>{}, Surface<8>{}, Surface<12>{},
                                                     Surface<16>{}};
  std::mt19937 random(0);
  const auto any_texture = [&] { return static_cast<std::uint32_t>(random() % texture_count); };
  std::vector<Material> materials;
  materials.reserve(count);
  for (std::size_t size = 0; size < surface_sizes; ++size) {
    while (materials.size() < first_of_size(size + 1, count)) {
      materials.push_back({repainted(blanks[size], random), any_texture(), any_texture()});
    }
  }
  return materials;
}

MaterialLibrary generate_textured_materials(std::uint32_t count, std::uint32_t textures) {
  std::mt19937 random(0);
  std::vector<TexturedMaterial> materials(count);
  for (TexturedMaterial& material : materials) {
    material.block = std::get<Surface<4>>(repainted(Surface<4>{}, random));
    material.textures = {static_cast<std::uint32_t>(random() % textures)};
  }
  return MaterialLibrary(std::move(materials));
}

std::vector<Edit> edits_of(std::span<const Material> materials, std::int64_t number) {
  const auto frame = static_cast<std::uint32_t>(number);
  std::mt19937 random(frame + 1);
  std::vector<Edit> edits;
  for (std::size_t start = 0; start < materials.size(); start += edit_period) {
    const auto index = static_cast<std::uint32_t>((start + frame) % materials.size());
    edits.push_back({index, repainted(materials[index].surface, random)});
  }
  return edits;
}

}  // namespace ferry::tool::bench
