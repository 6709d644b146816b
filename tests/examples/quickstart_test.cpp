#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

namespace ferry::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string read_file(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

TEST(Quickstart, DrawsEachTileWithItsOwnDataInOneCall) {
  const std::string stem = testing::TempDir() + "ferry-quickstart-" + std::to_string(getpid());
  const std::string command = "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation '" FERRY_QUICKSTART
                              "' '" +
                              stem + ".ppm' >'" + stem + ".log' 2>&1";
  const int status = std::system(command.c_str());
  const std::string log = read_file(stem + ".log");
  const std::string image = read_file(stem + ".ppm");
  std::filesystem::remove(stem + ".log");
  std::filesystem::remove(stem + ".ppm");

  ASSERT_EQ(status, 0) << log;
  EXPECT_THAT(log, HasSubstr("object: batch"));
  EXPECT_THAT(log, HasSubstr("1024 draws in 1 call"));
  EXPECT_THAT(log, testing::Not(HasSubstr("Validation")));

  const std::string header = "P6\n512 512\n255\n";
  ASSERT_EQ(image.size(), header.size() + 512 * 512 * 3);
  const auto pixel = [&](std::size_t x, std::size_t y) {
    const auto* rgb =
        reinterpret_cast<const unsigned char*>(&image[header.size() + (y * 512 + x) * 3]);
    return std::array<int, 3>{rgb[0], rgb[1], rgb[2]};
  };
  // Tiles are 16 pixels apart, and tile (x, y) has the colour ((x + 0.5) / 32, (y + 0.5) / 32,
  // 0.6).
  const auto near = [](int value) {
    return testing::AllOf(testing::Ge(value - 1), testing::Le(value + 1));
  };
  EXPECT_THAT(pixel(8, 8), ElementsAre(near(4), near(4), near(153)));
  EXPECT_THAT(pixel(16 * 31 + 8, 16 * 10 + 8), ElementsAre(near(251), near(84), near(153)));
  // The first tile is a square, and the second a disc without corners.
  EXPECT_THAT(pixel(2, 2), ElementsAre(near(4), near(4), near(153)));
  EXPECT_THAT(pixel(16 + 2, 2), ElementsAre(0, 0, 0));
}

TEST(Quickstart, TheReadmeShowsItsLines) {
  const auto squeezed = [](const std::string& text) {
    std::string rest = text;
    std::erase_if(rest, [](char letter) { return letter == ' ' || letter == '\n'; });
    return rest;
  };
  const std::string source = squeezed(read_file(FERRY_ROOT "/examples/quickstart/main.cpp") +
                                      read_file(FERRY_ROOT "/examples/quickstart/tile.vert"));
  std::istringstream readme(read_file(FERRY_ROOT "/README.md"));
  int shown = 0;
  bool in_code = false;
  for (std::string line; std::getline(readme, line);) {
    if (line.starts_with("```")) {
      in_code = line == "```cpp" || line == "```glsl";
    } else if (in_code) {
      EXPECT_THAT(source, HasSubstr(squeezed(line.substr(0, line.find("//"))))) << line;
      ++shown;
    }
  }
  EXPECT_GT(shown, 10);
}

}  // namespace
}  // namespace ferry::test
