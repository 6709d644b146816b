// What `ferry render` draws. Unlit panels have the values that glTF and sRGB prescribe; lit ones
// are compared with a panel that must look the same by other means.
#include <algorithm>
#include <cstdlib>

#include <gmock/gmock.h>

#include "program/chart.hpp"
#include "program/puppet.hpp"
#include "scene/compression.hpp"
#include "support/files.hpp"

namespace ferry::test::pixels_test {
namespace {

constexpr int half = 188;  // 0.5 as sRGB

MATCHER_P2(is_near, expected, tolerance, "") {
  return std::equal(arg.begin(), arg.end(), expected.begin(),
                    [&](int a, int b) { return std::abs(a - b) <= tolerance; });
}

struct DrawnChart {
  Chart chart;
  ScratchFolder folder;
  Picture picture =
      render({write_file(folder / "chart.glb", chart.glb()), "--size", "400x400"}).picture;
};

const DrawnChart& drawn() {
  static const DrawnChart once;
  return once;
}

Rgb at(const std::string& panel, float x = 0, float y = 0) {
  return drawn().chart.at(drawn().picture, panel, x, y);
}

/// Top left, top right, bottom left, bottom right.
std::vector<Rgb> quarters(const std::string& panel) {
  return {at(panel, -0.6F, 0.6F), at(panel, 0.6F, 0.6F), at(panel, -0.6F, -0.6F),
          at(panel, 0.6F, -0.6F)};
}

/// Whether a line or a point passes near.
bool marked(const std::string& panel, float x, float y) {
  int brightest = 0;
  for (int i = -3; i <= 3; ++i) {
    for (int j = -3; j <= 3; ++j) {
      const Rgb pixel =
          at(panel, x + 0.03F * static_cast<float>(i), y + 0.03F * static_cast<float>(j));
      brightest = std::max(brightest, pixel[0]);
    }
  }
  return brightest > 60;
}

TEST(Pixels, FactorsAreLinearAndColourTexturesSrgb) {
  EXPECT_THAT(at("factor"), is_near(Rgb{half, 124, 255}, 1));
  EXPECT_THAT(at("srgb"), is_near(Rgb{0x40, 0x80, 0xC0}, 1));
}

TEST(Pixels, VertexColoursMultiplyTheFactor) {
  EXPECT_THAT(at("vertex colours", -0.6F), is_near(Rgb{231, 124, half}, 6));
  EXPECT_THAT(at("vertex colours", 0.6F), is_near(Rgb{124, 231, half}, 6));
}

TEST(Pixels, AlphaModes) {
  EXPECT_EQ(at("opaque"), red);
  EXPECT_EQ(quarters("mask"), (std::vector{black, red, black, red}));
  EXPECT_THAT(at("blend"), is_near(Rgb{half, 137, 137}, 2));  // a half, a quarter and a quarter
}

TEST(Pixels, TextureCoordinates) {
  EXPECT_EQ(quarters("upright"), (std::vector{red, green, blue, white}));
  EXPECT_EQ(quarters("second set"), (std::vector{green, red, white, blue}));
  EXPECT_EQ(quarters("overridden set"), quarters("second set"));
  // (u, v) becomes (2v, 1 - u).
  EXPECT_EQ(quarters("transform"), (std::vector{blue, red, white, green}));
  EXPECT_EQ(at("transform", -0.6F, 0.25F), white);
}

TEST(Pixels, Samplers) {
  EXPECT_EQ(quarters("repeat"), (std::vector{red, green, red, green}));
  EXPECT_EQ(quarters("mirror"), (std::vector{green, red, green, red}));
  EXPECT_EQ(quarters("clamp"), (std::vector{green, green, green, green}));
  EXPECT_THAT(at("linear"), is_near(Rgb{half, half, half}, 10));
}

TEST(Pixels, MipmapsAverageInLinearLight) {
  EXPECT_THAT(quarters("mipmaps"), testing::Each(is_near(Rgb{half, half, half}, 2)));
  EXPECT_THAT(quarters("no mipmaps"), testing::Each(testing::AnyOf(black, white)));
}

TEST(Pixels, Faces) {
  EXPECT_EQ(at("back"), black);
  EXPECT_EQ(at("mirrored"), green);
  EXPECT_EQ(at("mirrored back"), black);
  EXPECT_THAT(at("double sided"), is_near(at("lit"), 2));
}

TEST(Pixels, InstancesAndQuantizedPositions) {
  EXPECT_EQ(quarters("instances"), (std::vector{green, black, black, green}));
  EXPECT_EQ(quarters("quantized"), (std::vector{green, black, green, black}));
}

TEST(Pixels, PrimitiveModes) {
  const auto sides = [](const std::string& panel) {
    return std::vector{marked(panel, 0, -1), marked(panel, 1, 0), marked(panel, 0, 1),
                       marked(panel, -1, 0), marked(panel, 0, 0)};
  };
  EXPECT_TRUE(marked("points", 1, 1) && marked("points", -1, -1));
  EXPECT_EQ(sides("points"), (std::vector{false, false, false, false, false}));
  EXPECT_EQ(sides("lines"), (std::vector{true, false, true, false, false}));
  EXPECT_EQ(sides("line strip"), (std::vector{true, true, true, false, false}));
  EXPECT_EQ(sides("line loop"), (std::vector{true, true, true, true, false}));
  EXPECT_THAT(quarters("fan"), testing::Each(green));
  EXPECT_THAT(quarters("strip"), testing::Each(green));
}

TEST(Pixels, Emissive) { EXPECT_THAT(at("emissive"), is_near(Rgb{0x80, half, 0}, 3)); }

TEST(Pixels, EmissiveStrengthMultipliesTheFactor) {
  EXPECT_THAT(at("emissive strength"), is_near(Rgb{0x80, half, 0}, 3));
}

TEST(Pixels, CompressedFilesLookLikeThePlainOnes) {
  const ScratchFolder folder;
  const auto picture_of = [&](const Gltf& gltf, const char* size) {
    return render({write_file(folder / "a.glb", gltf.glb()), "--size", size, "--time=1"}).picture;
  };
  // Both encoders may start a triangle at another corner, which can round a pixel differently.
  const auto expect_alike = [&](const Gltf& gltf, const char* size, const Picture& plain) {
    for (const Gltf& compressed : {with_meshopt(gltf), with_draco(gltf)}) {
      const Picture picture = picture_of(compressed, size);
      EXPECT_LE(differences(picture, plain), plain.pixels.size() / 1000);
    }
  };
  expect_alike(drawn().chart.gltf(), "400x400", drawn().picture);
  expect_alike(animated_puppet(), "160x120", picture_of(animated_puppet(), "160x120"));
}

TEST(Pixels, MetalComesFromTheBlueChannel) {
  EXPECT_THAT(at("finish map", -0.6F), is_near(at("lit"), 2));
  EXPECT_THAT(at("finish map", 0.6F), is_near(at("metal"), 2));
  EXPECT_LT(at("metal")[0], at("lit")[0] - 15);
}

TEST(Pixels, OcclusionComesFromTheRedChannelAndSparesTheSun) {
  // The sun alone: 2.1 * cos(53.3 degrees) * (0.96 * 0.5 + 0.012) / pi is 0.197.
  EXPECT_NEAR(at("occlusion", -0.6F)[0], 123, 3);
  EXPECT_THAT(at("occlusion", 0.6F), is_near(at("lit"), 2));
  EXPECT_GT(at("half occlusion", -0.6F)[0], at("occlusion", -0.6F)[0] + 15);
  EXPECT_LT(at("half occlusion", -0.6F)[0], at("lit")[0] - 15);
}

TEST(Pixels, NormalMapsAgreeWithVertexNormals) {
  EXPECT_GT(at("leaning")[0], at("lit")[0] + 15);
  EXPECT_GT(at("leaning")[0], at("mirrored leaning")[0] + 15);
  EXPECT_THAT(at("tangents"), is_near(at("leaning"), 2));
  EXPECT_THAT(at("derived tangents"), is_near(at("leaning"), 2));
  EXPECT_THAT(at("mirrored tangents"), is_near(at("mirrored leaning"), 2));
  EXPECT_THAT(at("mirrored derived tangents"), is_near(at("mirrored leaning"), 2));
  EXPECT_THAT(at("flattened map"), is_near(at("lit"), 2));
}

TEST(Pixels, ShadowsFallAwayFromTheSunAndNotFromWhatIsCutOut) {
  EXPECT_LT(at("shadow", 0, -0.2F)[0], at("lit")[0] - 25);
  EXPECT_THAT(at("shadow", -0.7F, -0.7F), is_near(at("lit"), 2));
  EXPECT_THAT(at("cut out", 0, -0.2F), is_near(at("lit"), 2));
}

}  // namespace
}  // namespace ferry::test::pixels_test
