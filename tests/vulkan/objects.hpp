// The blocks and textures that most device tests draw with.
#pragma once

#include "gpu/image.hpp"
#include "vulkan/rig.hpp"

namespace ferry::test {

struct Object {
  int row;
  Pixel value;
};
FERRY_FIELDS(Object, row, value);

struct Surface {
  Pixel tint;
};
FERRY_FIELDS(Surface, tint);

inline const std::string object_block =
    "layout(set = 1, binding = 0) uniform Object { int row; vec4 value; } object;\n";
inline const std::string surface_block =
    "layout(set = 0, binding = 0) uniform Surface { vec4 tint; } surface;\n";

/// The object of draw `index`: the draws take the rows in turn, each with a value of its own.
inline Object numbered(std::uint32_t index) {
  const auto number = static_cast<float>(index);
  return {static_cast<int>(index % Picture::height), {number, number + 0.5F, -number, 1}};
}

/// A value that no other index, and no small numbered(), has.
inline Pixel shade(std::uint32_t index) { return numbered(10'000 + index).value; }

template <std::size_t Count>
struct Layers {
  std::array<Pixel, Count> layers;

  static Layers from(std::uint32_t first) {
    Layers made{};
    for (Pixel& layer : made.layers) layer = shade(first++);
    return made;
  }
};
FERRY_FIELDS(Layers<6>, layers);
FERRY_FIELDS(Layers<16>, layers);
FERRY_FIELDS(Layers<257>, layers);

/// Expects each row's first `pixels` to hold the value of the last of `draws` that kept it.
inline void expect_numbered(const Picture& picture, std::uint32_t draws, std::size_t pixels = 1) {
  std::vector<Pixel> last(Picture::height, undrawn);
  for (std::uint32_t i = 0; i < draws; ++i) last[i % Picture::height] = numbered(i).value;
  for (std::uint32_t y = 0; y < Picture::height; ++y) {
    EXPECT_EQ(picture.row(y, pixels), Row(pixels, last[y])) << "row " << y;
  }
}

inline constexpr Pixel red{1, 0, 0, 1};
inline constexpr Pixel green{0, 1, 0, 1};
inline constexpr Pixel white{1, 1, 1, 1};

inline const std::string albedo_sampler =
    "layout(set = 0, binding = 1) uniform sampler2D albedo;\n";
inline const std::string sample_albedo = "textureLod(albedo, vec2(0.25), 0)";

/// What sample_albedo reads from Textures::alternate().
inline Pixel alternate_colour(std::uint32_t index) { return index % 2 == 0 ? red : green; }

/// Each image has two texels: its colour, then white.
struct Textures {
  explicit Textures(const gpu::Device& device)
      : red_image(two_texels(device, red)),
        green_image(two_texels(device, green)),
        repeat(nearest(device, VK_SAMPLER_ADDRESS_MODE_REPEAT)),
        clamp(nearest(device, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE)) {}

  [[nodiscard]] vk::Texture alternate(std::uint32_t index) const {
    return {(index % 2 == 0 ? red_image : green_image).view(), repeat.get()};
  }

  gpu::Image red_image;
  gpu::Image green_image;
  gpu::Owned<VkSampler> repeat;
  gpu::Owned<VkSampler> clamp;

 private:
  /// The texels are floats, since SwiftShader samples an 8-bit 255 as 0.999985.
  static gpu::Image two_texels(const gpu::Device& device, const Pixel& colour) {
    const std::array texels{colour, white};
    return gpu::make_texture(device, {2, 1}, VK_FORMAT_R32G32B32A32_SFLOAT,
                             std::as_bytes(std::span(texels)), gpu::Mipmaps::none);
  }

  static gpu::Owned<VkSampler> nearest(const gpu::Device& device, VkSamplerAddressMode wrap) {
    return gpu::make_sampler(
        device, {.mag_filter = VK_FILTER_NEAREST, .min_filter = VK_FILTER_NEAREST, .wrap_u = wrap});
  }
};

inline vk::Material textured_material(const Rig& rig, const Pipeline& pipeline,
                                      const vk::Texture& albedo, const Pixel& tint) {
  return value_of(rig.context().material(pipeline.program, {{"albedo", albedo}}, Surface{tint}));
}

/// Adds a rig and numbered materials to the fixture `Base`.
template <class Base>
class MaterialTest : public Base {
 protected:
  explicit MaterialTest(const vk::Options& options = {}, DeviceKind kind = DeviceKind::full)
      : rig(options, kind) {}

  /// It shows shade(index) and alternate_colour(index).
  [[nodiscard]] vk::Material material(const Pipeline& pipeline, std::uint32_t index) const {
    return textured_material(rig, pipeline, textures.alternate(index), shade(index));
  }

  Rig rig;
  Textures textures{rig.device()};
};

inline std::vector<ShaderCode> stages_of(const Probe& probe, const CompileOptions& options = {}) {
  return {{compile(Stage::vertex, probe.vertex_source(), options), "", Language::glsl},
          {compile(Stage::fragment, probe.fragment_source(), options), "", Language::glsl}};
}

}  // namespace ferry::test
