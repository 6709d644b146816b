// Animation, and the file's cameras and lights, in the pixels that the program writes.
#include <algorithm>
#include <cmath>
#include <numbers>

#include <gtest/gtest.h>

#include "program/program.hpp"
#include "program/puppet.hpp"
#include "support/files.hpp"

namespace ferry::test::animation_test {
namespace {

class OnEachApi : public testing::TestWithParam<const char*> {
 protected:
  static Rendering render_file(const Gltf& gltf, Arguments arguments) {
    const ScratchFolder folder;
    arguments.insert(arguments.end(),
                     {write_file(folder / "a.glb", gltf.glb()), "--api", GetParam()});
    return render(arguments);
  }
};

INSTANTIATE_TEST_SUITE_P(, OnEachApi, testing::Values(FERRY_APIS),
                         [](const auto& api) { return api.param; });

/// Pixels that differ by more than rounding.
std::size_t unlike(const Picture& first, const Picture& second) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < first.pixels.size(); ++i) {
    const auto near = [](int a, int b) { return std::abs(a - b) <= 1; };
    if (!std::ranges::equal(first.pixels[i], second.pixels.at(i), near)) ++count;
  }
  return count;
}

TEST_P(OnEachApi, AnAnimatedFileLooksLikeOnePosedByHand) {
  const Picture posed = render_file(posed_puppet(), {"--size=160x120"}).picture;
  const Rendering played = render_file(animated_puppet(), {"--size=160x120", "--time=1"});
  EXPECT_EQ(played.report.at("duration"), 4);
  EXPECT_EQ(unlike(played.picture, posed), 0U);
  EXPECT_GT(unlike(render_file(animated_puppet(), {"--size=160x120"}).picture, posed), 10000U);
}

double linear_of(int srgb) {
  const double value = srgb / 255.0;
  return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

/// What a rough white wall at z = 0 sends along +Z for each lux, of a light at this cosine.
double wall_reflectance(double cosine) {
  const double fresnel = 0.04 + 0.96 * std::pow(1 - std::sqrt((1 + cosine) / 2), 5);
  return (1 - fresnel + fresnel * 0.5 / (cosine + 1)) * cosine / std::numbers::pi;
}

/// Red is a point light, green a spot, and blue two directional ones.
TEST_P(OnEachApi, LightsFallOffAsTheExtensionSays) {
  Gltf gltf;
  json wall = gltf.square();
  wall["material"] = gltf.add("materials", {{"pbrMetallicRoughness", {{"metallicFactor", 0}}}});
  gltf.mesh(wall);
  gltf.document.update(R"({
    "extensionsRequired": ["KHR_lights_punctual"],
    "extensions": {"KHR_lights_punctual": {"lights": [
      {"type": "point", "color": [1, 0, 0], "intensity": 1.5, "range": 2.5},
      {"type": "spot", "color": [0, 0.5, 0], "intensity": 12,
       "spot": {"innerConeAngle": 0.3, "outerConeAngle": 0.7}},
      {"type": "directional", "color": [0, 0, 1]},
      {"type": "directional", "color": [0, 0, 1], "intensity": 0.5}]}},
    "cameras": [{"type": "orthographic",
                 "orthographic": {"xmag": 4, "ymag": 1, "znear": 0, "zfar": 9}}],
    "nodes": [
      {"mesh": 0, "scale": [5, 5, 1]},
      {"camera": 0, "translation": [0, 0, 3]},
      {"translation": [-1, 1, 1], "extensions": {"KHR_lights_punctual": {"light": 0}}},
      {"translation": [2, -1, 2], "scale": [3, 3, 3],
       "extensions": {"KHR_lights_punctual": {"light": 1}}},
      {"rotation": [0.5, 0, 0, 0.8660254], "extensions": {"KHR_lights_punctual": {"light": 2}}},
      {"extensions": {"KHR_lights_punctual": {"light": 3}}}]})"_json);
  const Picture lit = render_file(gltf, {"--size=32x32"}).picture;
  for (json& light : gltf.document["extensions"]["KHR_lights_punctual"]["lights"]) {
    light["intensity"] = 0;
  }
  const Rgb ambient = render_file(gltf, {"--size=1x1"}).picture.at(0, 0);

  for (int i = 0; i < 32 * 32; ++i) {
    const int column = i % 32;
    const int row = i / 32;
    const double x = (column + 0.5) / 4 - 4;
    const double y = 4 - (row + 0.5) / 4;
    const double to_point = std::hypot(x + 1, y - 1, 1);
    const double to_spot = std::hypot(x - 2, y + 1, 2);
    const double window = std::max(1 - std::pow(to_point / 2.5, 4), 0.0);
    const double cone =
        std::clamp((2 / to_spot - std::cos(0.7)) / (std::cos(0.3) - std::cos(0.7)), 0.0, 1.0);
    const std::array expected{1.5 * window / (to_point * to_point) * wall_reflectance(1 / to_point),
                              6 * cone * cone / (to_spot * to_spot) * wall_reflectance(2 / to_spot),
                              wall_reflectance(0.5) + 0.5 * wall_reflectance(1)};
    for (std::size_t c = 0; c < 3; ++c) {
      const double glow = c == 2 ? 0.08 * 0.459 : 0;  // which surroundings() has around the sun
      ASSERT_NEAR(linear_of(lit.at(column, row)[c]) - linear_of(ambient[c]) - glow, expected[c],
                  0.007)
          << "channel " << c << " at " << x << ", " << y;
    }
  }
}

}  // namespace
}  // namespace ferry::test::animation_test
