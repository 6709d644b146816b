// Runs the examples under validation, and reads their pictures.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <string>

#include "examples/run_example.hpp"
#include "support/pixels.hpp"

namespace ferry::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Quickstart, DrawsEachTileWithItsOwnDataInOneCall) {
  const Shown shown = run_example({FERRY_QUICKSTART});
  EXPECT_THAT(shown.out, HasSubstr("object: batch"));
  EXPECT_THAT(shown.out, HasSubstr("1024 draws in 1 call"));
  EXPECT_THAT(shown.out, testing::Not(HasSubstr("Validation")));
  ASSERT_EQ(shown.width, 512);
  ASSERT_EQ(shown.height, 512);
  if (!pixels_are_drawn()) return;

  // Tiles are 16 pixels apart, and tile (x, y) has the colour ((x + 0.5) / 32, (y + 0.5) / 32,
  // 0.6).
  const auto near = [](int value) {
    return testing::AllOf(testing::Ge(value - 1), testing::Le(value + 1));
  };
  EXPECT_THAT(shown.pixel(8, 8), ElementsAre(near(4), near(4), near(153)));
  EXPECT_THAT(shown.pixel(16 * 31 + 8, 16 * 10 + 8), ElementsAre(near(251), near(84), near(153)));
  // The first tile is a square, and the second a disc without corners.
  EXPECT_THAT(shown.pixel(2, 2), ElementsAre(near(4), near(4), near(153)));
  EXPECT_THAT(shown.pixel(16 + 2, 2), ElementsAre(0, 0, 0));
}

TEST(Culling, GivesThePictureOfTheWholeList) {
  const Shown all = run_example({FERRY_CULLING, "all"});
  const Shown culled = run_example({FERRY_CULLING, "culled"});
  EXPECT_THAT(all.out, HasSubstr("16384 draws in 1 call, 0 bytes uploaded"));
  EXPECT_THAT(culled.out, HasSubstr("1 draws in 1 call, 0 bytes uploaded"));
  EXPECT_THAT(all.out + culled.out, testing::Not(HasSubstr("Validation")));
  if (!pixels_are_drawn()) return;
  EXPECT_TRUE(all.bytes == culled.bytes);
  // A tile's blue is 0.6, and they cover most of the view.
  EXPECT_GT(std::ranges::count(culled.bytes, static_cast<char>(153)), 512 * 512 / 2);
}

TEST(Meshlets, DrawEachBallWithItsOwnRowInOneCall) {
  constexpr int unsupported = 77;
  const ScratchFolder folder;
  if (const Outcome tried = run_process({FERRY_MESHLETS, folder / "tried.ppm"});
      tried.exit_code == unsupported)
    GTEST_SKIP() << tried.err;
  const Shown shown = run_example({FERRY_MESHLETS});
  EXPECT_THAT(shown.out, HasSubstr("64 draws in 1 call"));
  EXPECT_THAT(shown.out, testing::Not(HasSubstr("Validation")));
  if (!pixels_are_drawn()) return;
  // The balls are 63 pixels apart. Their blue is their light, and red and green rise with their
  // cell.
  for (int index = 0; index < 64; ++index) {
    const int column = index % 8;
    const int row = index / 8;
    const auto [r, g, b] = shown.pixel(35 + 63 * column, 476 - 63 * row);
    EXPECT_GT(b, 140) << index;
    EXPECT_NEAR(r, b * column / 7.0, 2) << index;
    EXPECT_NEAR(g, b * row / 7.0, 2) << index;
  }
  EXPECT_THAT(shown.pixel(256, 256), ElementsAre(0, 0, 0));
}

#ifdef FERRY_RENDERER
/// Sprites are 12 by 8 pixels, on a grid of 16 that moves down by 4 each frame.
Rgb expected_sprite_pixel(int frame, int x, int y) {
  y -= 4 * frame;
  if (y < 0 || y / 16 >= 2 * frame || x % 16 >= 12 || y % 16 >= 8) return {51, 51, 51};
  Rgb colour{255 - 8 * (x / 16), 255 - 8 * (y / 16), 255 - 16 * frame};
  colour.at(static_cast<std::size_t>(x / 16 + y / 16 + frame + 2) % 3) = 0;  // by the palette
  return colour;
}

void expect_sprites(const Arguments& words, const std::string& printed) {
  SCOPED_TRACE(testing::PrintToString(words));
  const Shown shown = run_example(words);
  EXPECT_EQ(shown.out, printed);
  ASSERT_EQ(shown.width, 256);
  ASSERT_EQ(shown.height, 6 * 256);
  if (!pixels_are_drawn()) return;
  for (int y = 0; y < shown.height; ++y) {
    for (int x = 0; x < shown.width; ++x) {
      ASSERT_EQ(shown.pixel(x, y), expected_sprite_pixel(1 + y / 256, x, y % 256))
          << x << ", " << y;
    }
  }
}

TEST(Renderer, DrawsTheSamePixelsBeforeAndAfter) {
  expect_sprites({FERRY_RENDERER, "before"}, "672 draw calls\n");
  expect_sprites({FERRY_RENDERER, "after"}, "6 draw calls\n");
  // A push range makes the layout differ from that of the engine's own pass, even in set 0.
  expect_sprites({"FERRY_ROUTES=sprite=push", FERRY_RENDERER, "after"}, "672 draw calls\n");
}
#else
TEST(Renderer, DrawsTheSamePixelsBeforeAndAfter) { GTEST_SKIP() << "it needs volk and VMA"; }
#endif

}  // namespace
}  // namespace ferry::test
