// The exit codes, reports and files that scripts rely on.
#include <gmock/gmock.h>

#include "program/failures.hpp"
#include "program/program.hpp"
#include "support/files.hpp"
#include "support/pixels.hpp"

namespace ferry::test::command_line_test {
namespace {

namespace fs = std::filesystem;
using testing::ContainsRegex;
using testing::HasSubstr;

class CommandLine : public testing::Test {
 protected:
  CommandLine() {
    Gltf gltf;
    const int mesh = gltf.mesh(gltf.square());
    for (int i = 0; i < 5; ++i) gltf.add("nodes", {{"mesh", mesh}, {"translation", {3 * i, 0, 0}}});
    write_file(scene, gltf.glb());
    write_file(output, "earlier");
  }

  [[nodiscard]] Arguments render_with(const Arguments& more) const {
    Arguments arguments{"render", scene, "-o", output};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return arguments;
  }

  /// No file may be touched.
  void expect_failure(const Outcome& outcome, int exit_code, const std::string& cause) const {
    expect_one_line_failure(outcome, exit_code, cause);
    EXPECT_EQ(read_file(output), "earlier");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder / "."), {}), 2);
  }

  ScratchFolder folder;
  const fs::path scene = folder / "five squares.glb";
  const fs::path output = folder / "öut.png";
};

TEST_F(CommandLine, JsonCountsObjectsAndDrawCalls) {
  const Rendering merged = render({scene, "--size", "33x20", "--time", "0", "--api", "vulkan"});
  EXPECT_EQ(merged.picture.width, 33);
  EXPECT_EQ(merged.picture.height, 20);
  EXPECT_NE(merged.report.at("device").get<std::string>(), "");
  EXPECT_EQ(merged.report.at("objects"), 5);
  EXPECT_TRUE(merged.report.at("routes").contains("surface"));
  EXPECT_EQ(merged.report.at("routes").at("camera"), "uniform");
  EXPECT_EQ(merged.report.at("routes").at("object"), "batch");
  EXPECT_EQ(merged.report.at("draw_calls"), 2);  // one for shadows, one for colour
  EXPECT_EQ(render({scene, "--size", "33x20", "--route", "push"}).report.at("draw_calls"), 10);
}

TEST_F(CommandLine, TextGivesRoutesAndCostOfASecondFrameThatLooksLikeTheFirst) {
  const Outcome outcome = run_ferry(render_with({"--size", "64x32", "--validate"}));
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_THAT(outcome.out, ContainsRegex("object +batch +[A-Za-z]"));
  EXPECT_THAT(outcome.out, ContainsRegex("objects +5\n"));
  EXPECT_THAT(outcome.out, ContainsRegex("CPU [0-9.]+ ms.*GPU [0-9.]+ ms"));
  EXPECT_EQ(differences(Picture::read(output), render({scene, "--size", "64x32"}).picture), 0U);
}

TEST_F(CommandLine, AnEmptySceneGivesTheBackdrop) {
  const Rendering empty = render({write_file(scene, Gltf{}.glb()), "--size", "1x1"});
  EXPECT_EQ(empty.report.at("objects"), 0);
  if (!pixels_are_drawn()) return;
  EXPECT_NEAR(empty.picture.at(0, 0)[2], 60, 1);
}

TEST_F(CommandLine, WritesThroughALink) {
  fs::create_symlink(output, folder / "link.png");
  EXPECT_EQ(run_ferry({"render", scene, "--size", "8x8", "-o", folder / "link.png"}).exit_code, 0);
  EXPECT_EQ(Picture::read(output).width, 8);
}

TEST_F(CommandLine, AReplacedFileKeepsItsPermissions) {
  const fs::perms only_mine = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(write_file(output, "earlier"), only_mine);
  EXPECT_EQ(run_ferry(render_with({"--size", "8x8"})).exit_code, 0);
  EXPECT_EQ(Picture::read(output).width, 8);
  EXPECT_EQ(fs::status(output).permissions(), only_mine);
}

TEST_F(CommandLine, Help) {
  const Outcome outcome = run_ferry({"render", "--help"});
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_THAT(outcome.out, HasSubstr("--material-route"));
}

TEST_F(CommandLine, BadInputIsExit1) {
  expect_failure(run_ferry(render_with({"--animation", "Walk"})), 1,
                 R"(five squares.glb: it has no animation "Walk" (it has none))");
  expect_failure(run_ferry(render_with({"--camera", "0"})), 1, "it has no camera");
  expect_failure(run_ferry({"render", folder / "absent.glb", "-o", output}), 1, "absent.glb: ");
  expect_failure(run_ferry({"render", scene, "--size", "8x8", "-o", folder / "absent/a.png"}), 1,
                 "absent/a.png: it can't be written: No such file");
  expect_failure(run_ferry({"render", scene, "--size", "8x8", "-o", folder / "."}), 1,
                 "it can't be written");
  write_file(scene, read_file(scene).substr(0, 100));
  expect_failure(run_ferry(render_with({"--json"})), 1, "five squares.glb: it is truncated");
}

TEST_F(CommandLine, ValidationWithoutTheLayerIsExit1) {
  expect_failure(
      run_ferry(render_with({"--validate"}), {"VK_LAYER_PATH=" + (folder / ".").string()}), 1,
      "validation");
}

TEST_F(CommandLine, WrongUsageIsExit2) {
  expect_failure(run_ferry({}), 2, "a command is needed");
  expect_failure(run_ferry({"paint"}), 2, "paint");
  expect_failure(run_ferry({"render"}), 2, "--output");
  expect_failure(run_ferry({"render", scene, "-o", scene}), 2, "is one of the inputs");
  expect_failure(run_ferry(render_with({"--route", "scenic"})), 2, "scenic");
  expect_failure(run_ferry(render_with({"--api", "metal"})), 2, "metal");
  expect_failure(run_ferry(render_with({"--time", "noon"})), 2, "noon");
  expect_failure(run_ferry(render_with({"--time", "nan"})), 2, "--time");
  expect_failure(run_ferry({"render", "-o", output, "--camera", "0"}), 2, "scene");
  expect_failure(run_ferry({"bench", "--objects", "0"}), 2, "--objects");
  expect_failure(run_ferry({"bench", "--threads", "65"}), 2, "from 1 to 64");
  expect_failure(run_ferry({"bench", scene, "--workload", "meshes"}), 2, "excludes");
  for (const char* size : {"64", "0x64", "64x", "64x-1", "64x64x64", "8193x1", "99999999999x1"}) {
    expect_failure(run_ferry(render_with({"--size", size})), 2, "each from 1 to 8192");
  }
}

TEST_F(CommandLine, NeverReplacesAnImageOfTheScene) {
  Gltf gltf;
  gltf.add("images", {{"uri", "%C3%B6ut.png"}});
  write_file(scene, gltf.glb());
  expect_failure(run_ferry(render_with({})), 2, "is one of the inputs");
}

TEST_F(CommandLine, WhatCannotServeIsExit3) {
  // These hold with and without wgpu-native.
  expect_failure(run_ferry({"bench", "--api", "webgpu", "--workload", "secondaries"}), 3, "webgpu");
  expect_failure(run_ferry(render_with({"--api", "webgpu", "--route", "push"})), 3, "ferry: ");
  // The two blocks can't both be push constants on any device.
  expect_failure(run_ferry(render_with({"--route", "push", "--material-route", "push"})), 3,
                 "push");
}

}  // namespace
}  // namespace ferry::test::command_line_test
