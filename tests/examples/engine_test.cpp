// examples/engine, as users run it.
#include <gmock/gmock.h>

#include "examples/hand_renderer.hpp"
#include "examples/run_example.hpp"
#include "support/pixels.hpp"

namespace ferry::test::engine_test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr Rgb backdrop{51, 51, 51};

class Engine : public testing::Test {
 protected:
  Engine() { fs::copy(FERRY_ENGINE_ASSETS, assets); }

  [[nodiscard]] Shown run(int permutations) const {
    Shown shown = run_example({FERRY_ENGINE, assets, std::to_string(permutations)});
    EXPECT_THAT(shown.out, Not(HasSubstr("Validation")));
    return shown;
  }

  static std::vector<std::string> errors_of(const Shown& shown) {
    std::vector<std::string> errors;
    std::istringstream lines(shown.err);
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with("error: ")) errors.push_back(line);
    }
    return errors;
  }

  /// The middle of one of a tile's four quads, in the first row of a frame.
  static Rgb quad(const Shown& shown, int frame, int tile, int index) {
    return shown.pixel(5 + tile * 17 + index % 2 * 8, 256 * (frame - 1) + 5 + index / 2 * 8);
  }

  const ScratchFolder folder;
  const fs::path assets = folder / "assets";
};

TEST_F(Engine, DrawsEveryFrameAsTheUnrewrittenShadersDo) {
  const Shown shown = run(200);
  // The broken material is in 29 tiles, of which 15 read its albedo.
  EXPECT_THAT(shown.out, HasSubstr("frame 8: 785 draws in 377 calls, 15 skipped"));
  // Its check reports it once, and then each frame does.
  EXPECT_THAT(errors_of(shown), AllOf(testing::SizeIs(1 + 8),
                                      Each(AllOf(HasSubstr("broken.json"), HasSubstr("albedo")))));

  const auto log = std::make_shared<tool::gpu::ValidationLog>();
  const Shown by_hand{.width = 256, .bytes = play_by_hand(assets, 200, log)};
  EXPECT_THAT(log->messages(), IsEmpty());
  ASSERT_EQ(shown.bytes.size(), by_hand.bytes.size());
  if (!pixels_are_drawn()) return;
  for (int y = 0; y < shown.height; ++y) {
    for (int x = 0; x < shown.width; ++x)
      ASSERT_EQ(shown.pixel(x, y), by_hand.pixel(x, y)) << x << ", " << y;
  }

  // Tile 0 has no feature, tile 4 only the glow, and tile 3 reads the albedo.
  EXPECT_EQ(quad(shown, 3, 0, 1)[1], 204);
  EXPECT_NEAR(quad(shown, 4, 0, 1)[1], 178.5, 0.5);
  EXPECT_NEAR(quad(shown, 1, 4, 3)[1], 255 * (0.1 + 0.08), 1);
  EXPECT_NEAR(quad(shown, 8, 4, 3)[1], 255 * (0.1 + 0.64), 1);
  EXPECT_EQ(quad(shown, 8, 3, 2), backdrop);
  EXPECT_EQ(quad(shown, 8, 10, 2), (Rgb{255, 0, 255}));
}

TEST_F(Engine, ReadsFilesHoweverTheyWereSaved) {
  const Shown clean = run(4);
  for (const fs::directory_entry& file : fs::directory_iterator(assets)) {
    std::string saved = "\xef\xbb\xbf";
    for (const char letter : read_file(file))
      saved += letter == '\n' ? "\r\n" : std::string{letter};
    write_file(file, saved);
  }
  const Shown other = run(4);
  EXPECT_EQ(other.out, clean.out);
  EXPECT_EQ(errors_of(other), errors_of(clean));
  if (!pixels_are_drawn()) return;
  EXPECT_TRUE(other.bytes == clean.bytes);
}

TEST_F(Engine, NamesEachWrongFileAndDrawsTheRest) {
  write_file(assets / "brick.json", R"({"surface": {"color": [1, 1, 1]}})");
  write_file(assets / "ice.json", R"({"surface": {"colour": [1, 1]}})");
  write_file(assets / "broken.json", R"({"surface": {"colour": [1, 1)");
  write_file(assets / "autumn.json", R"({"surface": {"colour": [1, 0, 0], "stripes": 1.5}})");
  const Shown shown = run(1);
  const auto names = [](const char* file, const char* cause) {
    return Contains(AllOf(HasSubstr(file), HasSubstr(cause)));
  };
  EXPECT_THAT(errors_of(shown),
              AllOf(names("brick.json", "no member 'color'"),
                    names("ice.json", "'surface.colour' is a vec3"), names("broken.json", "line 1"),
                    names("autumn.json", "'surface.stripes' is a uint")));
  EXPECT_THAT(shown.out, testing::EndsWith("2 skipped\n"));
  if (!pixels_are_drawn()) return;
  EXPECT_EQ(quad(shown, 8, 0, 0), backdrop);
  EXPECT_EQ(quad(shown, 8, 0, 1)[1], 204);  // nothing of the edit that failed
  EXPECT_NEAR(quad(shown, 8, 0, 3)[0], 178.5, 0.5);
}

}  // namespace
}  // namespace ferry::test::engine_test
