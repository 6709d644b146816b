// Runs examples/c under validation, and reads its picture.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "support/files.hpp"
#include "support/pixels.hpp"
#include "support/process.hpp"

namespace ferry::test::example_test {
namespace {

TEST(CExample, DrawsEachTileWithItsOwnSizeAndMaterial) {
  const ScratchFolder folder;
  const Outcome outcome =
      run_process({"env", "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation", "VK_LOADER_DEBUG=layer",
                   FERRY_C_EXAMPLE, folder / "tiles.ppm"});
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_THAT(outcome.err, testing::ContainsRegex("Insert.* layer .?VK_LAYER_KHRONOS_validation"));
  EXPECT_THAT(outcome.out, testing::Not(testing::ContainsRegex("Validation Error|VUID")));
  EXPECT_THAT(outcome.out, testing::EndsWith("64 draws in 1 call\n"));

  const std::string header = "P6\n256 256\n255\n";
  const std::string file = read_file(folder / "tiles.ppm");
  ASSERT_THAT(file, testing::StartsWith(header));
  ASSERT_EQ(file.size(), header.size() + 256 * 256 * 3);
  if (!pixels_are_drawn()) return;
  using Rgb = std::array<unsigned char, 3>;
  constexpr std::array<Rgb, 2> colours{{{255, 153, 51}, {0, 51, 153}}};
  const auto from_centre = [](std::size_t at) {
    return std::abs(static_cast<double>(at % 32) - 15.5);
  };
  for (std::size_t y = 0; y < 256; ++y) {
    const std::size_t row = y / 32;
    const double reach = 16 * (1 - static_cast<double>(row) / 10);
    for (std::size_t x = 0; x < 256; ++x) {
      const bool is_covered = from_centre(x) < reach && from_centre(y) < reach;
      Rgb shown{};
      std::copy_n(&file[header.size() + 3 * (256 * y + x)], 3, shown.begin());
      ASSERT_EQ(shown, is_covered ? colours[(x / 32 + row) % 2] : Rgb{}) << x << ", " << y;
    }
  }
}

}  // namespace
}  // namespace ferry::test::example_test
