// The workloads whose rows on WebGPU have code of their own.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <map>
#include <sstream>

#include "bench/webgpu/bench.hpp"
#include "host/exits.hpp"

namespace ferry::test::webgpu_test {
namespace {

using nlohmann::json;
using testing::_;
using testing::AllOf;
using testing::Each;
using testing::Pair;
using testing::SizeIs;

/// It throws if a row fails or draws another picture than the recipe.
json report_of(const tool::bench::Options& options) {
  std::ostringstream out;
  std::ostringstream progress;
  tool::bench::on_webgpu::run(options, out, progress);
  return json::parse(out.str());
}

/// The draw calls of each row, as in a browser.
std::map<std::string, int> draw_calls_of(const char* workload, std::uint32_t objects,
                                         const std::vector<std::string>& names = {}) {
  const json rows = report_of({.workload = workload,
                               .objects = objects,
                               .frames = 1,
                               .json = true,
                               .rows = names,
                               .no_multi_draw = true})
                        .at("rows");
  std::map<std::string, int> calls;
  for (const json& row : rows) {
    EXPECT_EQ(row.at("picture"), rows.at(0).at("picture"));
    calls[row.at("by").get<std::string>() + "/" + row.at("route").get<std::string>()] =
        row.at("draw_calls");
  }
  return calls;
}

TEST(WebGpuBench, EveryRowDrawsTheSkinnedObjectsAlike) {
  const auto calls = draw_calls_of("skinned", 30);
  EXPECT_EQ(calls.size(), 9);
  EXPECT_EQ(calls.at("hand/recipe"), 30);
  EXPECT_EQ(calls.at("hand/batch"), 1);
}

TEST(WebGpuBench, RowsDrawThePassesAlike) {
  // A CPU device takes long to shade them, so there is one row for each loop.
  const auto calls =
      draw_calls_of("passes", 70, {"c", "stored-any-order", "batch+batch", "grouped"});
  EXPECT_EQ(calls.size(), 5);
  EXPECT_EQ(calls.at("hand/recipe"), 5 * 70);
  EXPECT_LE(calls.at("hand/grouped"), 4 * 64 + 70);
}

TEST(WebGpuBench, LastingObjectsShowEveryChange) {
  // Thirteen objects change in a frame, which takes two workgroups to scatter.
  const auto calls = draw_calls_of("sparse", 1300, {"ferry", "written", "staged", "scattered"});
  EXPECT_EQ(calls.size(), 6);
  EXPECT_EQ(calls.at("hand/recipe"), 1300);
  EXPECT_EQ(calls.at("hand/scattered"), 1);
  EXPECT_LE(calls.at("ferry/auto"), 2);
}

TEST(WebGpuBench, RepackedObjectsLookLikeThosePaddedByHand) {
  const auto calls = draw_calls_of("repacked", 30, {"auto", "exact"});
  EXPECT_EQ(calls.size(), 4);
  EXPECT_EQ(calls.at("hand/recipe"), 30);
  EXPECT_EQ(calls.at("ferry/auto"), 1);
}

TEST(WebGpuBench, OneDrawShowsWhatTheDispatchesStored) {
  EXPECT_THAT(draw_calls_of("dispatches", 30, {"auto"}), AllOf(SizeIs(2), Each(Pair(_, 1))));
}

TEST(WebGpuBench, MaterialsAreEditedAndReloadedWithoutGrowing) {
  const json report = report_of({.workload = "materials",
                                 .objects = 12,
                                 .frames = 1,
                                 .reloads = 5,
                                 .json = true,
                                 .rows = {"auto", "hand/uniform"}});
  EXPECT_EQ(report.at("rows").size(), 3);
  EXPECT_EQ(report.at("rows").at(0).at("allocations"), 12);
  for (const json& row : report.at("rows")) EXPECT_GT(row.at("create_ms"), 0);
  const json& reloads = report.at("reloads");
  EXPECT_GT(reloads.at("peak").at("pages"), 0);
  EXPECT_EQ(reloads.at("last"), reloads.at("settled"));
  EXPECT_FALSE(reloads.at("last").contains("descriptor_sets"));
}

TEST(WebGpuBench, DynamicOffsetsFindEachMaterial) {
  const auto calls = draw_calls_of("mixed", 50, {"hand/batch+dynamic"});
  EXPECT_THAT(calls, AllOf(SizeIs(2), Each(Pair(_, 50))));
}

TEST(WebGpuBench, RowsDrawAlikeWithMultiDraw) {
  const json report = report_of({.workload = "passes",
                                 .objects = 40,
                                 .frames = 1,
                                 .json = true,
                                 .rows = {"hand/grouped", "hand/batch+batch", "any-order"}});
  if (report.at("notes").dump().find("multi-draw") == std::string::npos)
    GTEST_SKIP() << "the device has no multi-draw";
  const json& rows = report.at("rows");
  ASSERT_EQ(rows.size(), 4);
  const auto is_grouped = [](const json& row) { return row.at("route") == "grouped"; };
  // Each shadow pass takes one, and the colour pass one for each of the two materials.
  EXPECT_EQ(std::find_if(rows.begin(), rows.end(), is_grouped)->at("draw_calls"), 4 + 2);
}

TEST(WebGpuBench, GroupingMakesOneDrawOfEachMaterialInAGame) {
  // Each of the 2,000 materials has one mesh.
  EXPECT_LE(draw_calls_of("game", 2500, {"grouped"}).at("hand/grouped"), 2000);
}

TEST(WebGpuBench, HasNoSecondaryCommandBuffers) {
  EXPECT_THROW(report_of({.workload = "secondaries", .json = true}), tool::Unavailable);
}

}  // namespace
}  // namespace ferry::test::webgpu_test
