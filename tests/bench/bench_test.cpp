// The benchmark as its users meet it: options in, a table or JSON out.
#include "bench/bench.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <array>
#include <span>
#include <sstream>

#include "support/files.hpp"

namespace ferry::test::bench_test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using tool::bench::Options;

const std::vector<std::string> all_rows{"hand/recipe",
                                        "ferry/auto",
                                        "ferry/set",
                                        "ferry/by-name",
                                        "ferry/unbatched",
                                        "ferry/host-draws",
                                        "ferry/any-order",
                                        "ferry/c",
                                        "hand/uniform",
                                        "ferry/uniform",
                                        "hand/dynamic",
                                        "ferry/dynamic",
                                        "hand/push",
                                        "ferry/push",
                                        "hand/inline",
                                        "ferry/inline",
                                        "hand/push-descriptor",
                                        "ferry/push-descriptor",
                                        "hand/batch",
                                        "ferry/batch",
                                        "ferry/span",
                                        "hand/batch-streamed",
                                        "hand/batch-host",
                                        "hand/storage",
                                        "hand/copy",
                                        "hand/copy-streamed"};

#ifdef FERRY_BENCH_HAS_SDL
constexpr bool has_sdl = true;
#else
constexpr bool has_sdl = false;
#endif

std::string output_of(Options options) {
  options.frames = options.frames.value_or(1);
  options.validate = true;
  std::ostringstream out;
  std::ostringstream progress;
  tool::bench::run(options, out, progress);
  if (!options.matrix) {
    EXPECT_THAT(progress.str(), HasSubstr("frame "));
  }
  return out.str();
}

json json_of(Options options) {
  options.json = true;
  return json::parse(output_of(std::move(options)));
}

std::string name_of(const json& row) {
  return row.at("by").get<std::string>() + "/" + row.at("route").get<std::string>();
}

std::vector<std::string> names_in(const json& report) {
  std::vector<std::string> names;
  for (const json& row : report.at("rows")) names.push_back(name_of(row));
  return names;
}

/// Every row is there, with its keys, the recipe's picture and the draw calls of its kind.
void expect_complete(const json& report, int objects) {
  EXPECT_NE(report.at("device"), "");
  EXPECT_EQ(report.at("objects"), objects);
  std::vector<std::string> rows = all_rows;
  if (report.at("meshes") > 1) std::erase(rows, "ferry/span");
  if (report.at("left_out").dump().find("VK_KHR_push_descriptor") != std::string::npos)
    std::erase_if(rows, [](const std::string& row) { return row.ends_with("/push-descriptor"); });
  if (has_sdl && report.at("threads") == 1) rows.emplace_back("hand/sdl");
  ASSERT_EQ(names_in(report), rows);
  for (const json& row : report.at("rows")) {
    SCOPED_TRACE(name_of(row));
    const std::string route = row.at("route");
    EXPECT_TRUE(row.at("cpu_ms").is_number());
    EXPECT_TRUE(row.at("gpu_ms").is_number());
    if (route.starts_with("copy")) {
      EXPECT_FALSE(row.contains("picture"));
      continue;
    }
    EXPECT_EQ(row.at("picture"), report.at("rows").at(0).at("picture"));
    const bool merged = route == "auto" || route == "set" || route == "by-name" || route == "c" ||
                        route == "any-order" || route == "span" || route.starts_with("batch");
    EXPECT_EQ(row.at("draw_calls"), merged ? report.at("threads").get<int>() : objects);
  }
}

/// A glTF file, in a folder of its own, with a node for each of `meshes`: 0 and 1 are two
/// triangles, and 2 is made of points.
class SceneFile {
 public:
  explicit SceneFile(std::initializer_list<int> meshes) {
    const std::array<float, 18> corners{0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 1, 0, 1, 0, 0};
    write_file(folder_ / "corners.bin",
               {reinterpret_cast<const char*>(corners.data()), sizeof corners});
    json scene = json::parse(R"({
      "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": []}], "nodes": [],
      "buffers": [{"uri": "corners.bin", "byteLength": 72}],
      "bufferViews": [{"buffer": 0, "byteLength": 72, "byteStride": 12}],
      "accessors": [
        {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3,
         "min": [0, 0, 0], "max": [1, 1, 0]},
        {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "type": "VEC3", "count": 3,
         "min": [0, 0, 0], "max": [1, 1, 0]}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]},
                 {"primitives": [{"attributes": {"POSITION": 1}}]},
                 {"primitives": [{"attributes": {"POSITION": 0}, "mode": 0}]}]})");
    for (const int mesh : meshes) {
      const std::size_t node = scene["nodes"].size();
      scene["scenes"][0]["nodes"].push_back(node);
      scene["nodes"].push_back({{"mesh", mesh}, {"translation", {node, 0, 0}}});
    }
    write_file(path(), scene.dump());
  }

  [[nodiscard]] std::filesystem::path path() const { return folder_ / "scene.gltf"; }

 private:
  ScratchFolder folder_;
};

const json& row_in(const json& report, const std::string& name) {
  const std::vector<std::string> names = names_in(report);
  return report.at("rows").at(
      static_cast<std::size_t>(std::ranges::find(names, name) - names.begin()));
}

void expect_alike(const json& report, std::size_t rows) {
  EXPECT_EQ(report.at("rows").size(), rows);
  for (const json& row : report.at("rows")) {
    EXPECT_EQ(row.at("picture"), report.at("rows").at(0).at("picture")) << name_of(row);
    EXPECT_LE(row.value("record_ms", 0.0), row.at("cpu_ms"));
  }
}

auto fails_with(const std::string& text) {
  return ThrowsMessage<std::runtime_error>(HasSubstr(text));
}

TEST(Bench, EveryRowDrawsTheObjectsWorkloadAlike) {
  const json report = json_of({.objects = 50});
  expect_complete(report, 50);
  EXPECT_EQ(report.at("meshes"), 1);
  EXPECT_EQ(report.at("rows").at(1).at("chosen_route"), "batch");
}

TEST(Bench, EveryRowDrawsTheMeshesWorkloadAlikeOnThreeThreads) {
  const json report = json_of({.workload = "meshes", .objects = 130, .threads = 3});
  expect_complete(report, 130);
  EXPECT_EQ(report.at("meshes"), 64);
  EXPECT_EQ(report.at("threads"), 3);
  EXPECT_EQ(row_in(report, "hand/copy").at("bytes_written"), 130 * 80);
  const json alone = json_of({.workload = "meshes", .objects = 130, .rows = {"recipe"}});
  EXPECT_EQ(alone.at("rows").at(0).at("picture"), report.at("rows").at(0).at("picture"));
}

TEST(Bench, EveryRowDrawsTheRepackedStructAlike) {
  const json report = json_of({.workload = "repacked", .objects = 51, .threads = 2});
  expect_alike(report, 7);
  EXPECT_EQ(row_in(report, "hand/batch").at("bytes_written"), 51 * 160);
  EXPECT_GE(row_in(report, "ferry/auto").at("bytes_written"), 51 * 160);
  EXPECT_EQ(row_in(report, "ferry/auto").at("bytes_written"),
            row_in(report, "ferry/exact").at("bytes_written"));
}

TEST(Bench, EveryRowSeesEverySparseChangeOverTwoTurns) {
  const json report = json_of({.workload = "sparse", .objects = 250, .frames = 6});
  expect_alike(report, 5);
  EXPECT_EQ(row_in(report, "hand/recipe").at("bytes_written"), 250 * 80);
  EXPECT_EQ(row_in(report, "hand/mapped").at("bytes_written"), 2 * 3 * 80);
  EXPECT_EQ(row_in(report, "hand/staged").at("bytes_written"), 3 * 80);
  EXPECT_GE(row_in(report, "ferry/auto").at("bytes_written"), 3 * 80);
  EXPECT_LT(row_in(report, "ferry/auto").at("bytes_written"), 25 * 80);
  EXPECT_GE(row_in(report, "ferry/auto").at("held").at("page_bytes"), 250 * 80);
}

TEST(Bench, EveryRowDrawsARepeatedSceneAlike) {
  const SceneFile scene{0, 1, 0, 2};
  const json report = json_of({.scene = scene.path(), .objects = 20});
  expect_complete(report, 20);
  EXPECT_EQ(report.at("meshes"), 2);
  EXPECT_THAT(report.at("notes").dump(), HasSubstr("points or lines"));
}

TEST(Bench, EveryRowDrawsTheEditedMaterialsAlike) {
  const json report = json_of({.workload = "materials", .objects = 102, .reloads = 6});
  ASSERT_THAT(names_in(report), ElementsAre("hand/recipe", "ferry/auto", "ferry/inline",
                                            "ferry/dynamic", "ferry/uniform"));
  const json& recipe = report.at("rows").at(0);
  EXPECT_EQ(recipe.at("allocations"), 102);
  for (const json& row : report.at("rows")) {
    SCOPED_TRACE(name_of(row));
    EXPECT_EQ(row.at("picture"), recipe.at("picture"));
    EXPECT_TRUE(row.at("route") == "auto" || row.at("draw_calls") == 102);
    EXPECT_DOUBLE_EQ(row.at("create_ratio"),
                     row.at("create_ms").get<double>() / recipe.at("create_ms").get<double>());
    EXPECT_TRUE(row == recipe || row.at("allocations") <= 8);
  }
  EXPECT_TRUE(report.at("rows").at(1).contains("chosen_route"));
  const json& reloads = report.at("reloads");
  EXPECT_EQ(reloads.at("loads"), 6);
  // Unless the materials' draws merge, each of two loads in flight has a set for each.
  const bool merged = report.at("rows").at(1).at("draw_calls") < 102;
  EXPECT_GE(reloads.at("peak").at("descriptor_sets"), merged ? 1 : 2 * 102);
  EXPECT_EQ(reloads.at("last"), reloads.at("settled"));
}

/// The rows in every style and the recipe drew one picture, which is returned.
json picture_of_styles(const json& report) {
  EXPECT_THAT(names_in(report), testing::IsSupersetOf(std::span(all_rows).first(8)));
  expect_alike(report, report.at("rows").size());
  return report.at("rows").at(0).at("picture");
}

TEST(Bench, EveryRowDrawsAGameAlikeSortedOrNot) {
  const json report = json_of({.workload = "game", .objects = 5});
  EXPECT_EQ(row_in(report, "ferry/auto").at("draw_calls"), 5);
  const json sorted =
      json_of({.workload = "game", .sorted = true, .objects = 5, .rows = {"recipe"}});
  EXPECT_EQ(sorted.at("sorted"), true);
  EXPECT_EQ(sorted.at("rows").at(0).at("picture"), picture_of_styles(report));
}

TEST(Bench, VertexBuffersAndASpareProgramLeaveThePictureAsItIs) {
  const json buffers =
      json_of({.workload = "buffers", .sorted = true, .objects = 70, .threads = 2});
  EXPECT_EQ(picture_of_styles(buffers),
            picture_of_styles(json_of({.workload = "partial", .objects = 70})));
  EXPECT_THAT(buffers.at("left_out").dump(), HasSubstr("SDL has no secondary command buffers"));
}

TEST(Bench, TheBestByHandMergesTheDrawsOfEachPipeline) {
  const json report = json_of({.workload = "pipelines",
                               .sorted = true,
                               .objects = 100,
                               .rows = {"batch+batch", "no-bindless", "grouped"}});
  EXPECT_EQ(row_in(report, "hand/no-bindless").at("draw_calls"), 100);
  if (report.at("rows").size() == 3) GTEST_SKIP() << "the device lacks descriptor indexing";
  EXPECT_EQ(row_in(report, "hand/batch+batch").at("draw_calls"), 32);
  EXPECT_EQ(row_in(report, "hand/grouped").at("draw_calls"), 32);
}

TEST(Bench, EveryRowDrawsTheSkinnedObjectsAlikeOnTwoThreads) {
  const json report = json_of({.workload = "skinned", .objects = 30, .threads = 2});
  const json alone = json_of({.workload = "skinned", .objects = 30, .rows = {"recipe"}});
  EXPECT_EQ(picture_of_styles(report), alone.at("rows").at(0).at("picture"));
  for (const char* row : {"hand/batch", "ferry/auto", "ferry/set", "ferry/any-order", "ferry/c"})
    EXPECT_EQ(row_in(report, row).at("draw_calls"), 2) << row;
  const int recipe_bytes = row_in(report, "hand/recipe").at("bytes_written");
  EXPECT_GT(recipe_bytes, 30 * (80 + 8 * 64));
  EXPECT_EQ(row_in(report, "hand/batch").at("bytes_written"), recipe_bytes + 30 * 8);
}

TEST(Bench, OnlyStoredValuesAndTheRecipeAreWrittenOnceForAllPasses) {
  const json report = json_of({.workload = "passes",
                               .objects = 500,
                               .rows = {"recipe", "auto", "stored"},
                               .record_only = true});
  const auto bytes_of = [&](const char* row) {
    return row_in(report, row).at("bytes_written").get<int>();
  };
  EXPECT_EQ(row_in(report, "hand/recipe").at("draw_calls"), 5 * 500);
  EXPECT_EQ(bytes_of("hand/recipe"), 500 * 80);
  EXPECT_GE(bytes_of("ferry/auto") - bytes_of("ferry/stored"), 3 * 500 * 80);
}

TEST(Bench, DispatchesAndSecondariesGiveThePictureOfTheObjects) {
  const json picture = json_of({.objects = 20, .rows = {"recipe"}}).at("rows").at(0).at("picture");
  const json dispatches = json_of({.workload = "dispatches", .objects = 20});
  expect_alike(dispatches, 4);
  EXPECT_EQ(row_in(dispatches, "ferry/auto").at("picture"), picture);
  for (const std::uint32_t threads : {1U, 3U}) {
    const json secondaries =
        json_of({.workload = "secondaries", .objects = 20, .threads = threads, .rows = {"auto"}});
    EXPECT_EQ(row_in(secondaries, "ferry/auto").at("picture"), picture);
    EXPECT_EQ(row_in(secondaries, "ferry/auto").at("draw_calls"), 20);
  }
}

TEST(Bench, MatrixRunsTheWorkloadsThatHaveTheRowsNamed) {
  const json matrix =
      json_of({.matrix = true, .objects = 2, .rows = {"hand/mapped", "ferry/dynamic"}});
  ASSERT_EQ(matrix.at("runs").size(), 2);
  EXPECT_THAT(names_in(matrix.at("runs").at(0)), ElementsAre("hand/recipe", "hand/mapped"));
  EXPECT_EQ(matrix.at("runs").at(1).at("workload"), "dispatches");

  const std::string table =
      output_of({.workload = "game", .matrix = true, .objects = 2, .rows = {"set"}});
  EXPECT_THAT(table, testing::ContainsRegex("game, 2 objects.*game --sorted, 2 objects.*Worst "
                                            "against the recipe.*game --sorted, 2: ferry/set"));
}

TEST(Bench, AddsProgramsThatHoldNoPoolOrPage) {
  std::ostringstream out;
  tool::bench::run({.workload = "programs", .objects = 30, .json = true, .validate = true}, out,
                   out);
  const json report = json::parse(out.str());
  EXPECT_EQ(report.at("programs"), 30);
  EXPECT_DOUBLE_EQ(report.at("late_over_early"),
                   report.at("late_ms").get<double>() / report.at("early_ms").get<double>());
  EXPECT_GE(report.at("before").at("descriptor_pools"), 1);
  EXPECT_EQ(report.at("after"), report.at("before"));
}

TEST(Bench, RecordsOneRowAloneForAProfiler) {
  const json report =
      json_of({.workload = "buffers", .objects = 9, .rows = {"ferry/set"}, .record_only = true});
  EXPECT_THAT(names_in(report), ElementsAre("ferry/set"));
  EXPECT_EQ(report.at("rows").at(0).at("draw_calls"), 9);
  EXPECT_FALSE(report.at("rows").at(0).contains("picture"));
}

TEST(Bench, DrawsFewerMaterialsThanThereArePrograms) {
  const json report = json_of({.workload = "materials", .objects = 1, .rows = {"dynamic"}});
  EXPECT_THAT(names_in(report), ElementsAre("hand/recipe", "ferry/dynamic"));
  EXPECT_EQ(report.at("rows").at(1).at("draw_calls"), 1);
  EXPECT_FALSE(report.contains("reloads"));
}

TEST(Bench, DrawsASceneOnceByDefault) {
  const SceneFile scene{0, 1, 0, 2};
  const json report = json_of({.scene = scene.path(), .rows = {"copy"}});
  EXPECT_EQ(report.at("objects"), 3);
  EXPECT_THAT(names_in(report), ElementsAre("hand/recipe", "hand/copy"));
}

TEST(Bench, TableHasTheRowsAndTheirRatios) {
  const std::string table = output_of({.objects = 9, .rows = {"ferry/auto", "hand/batch"}});
  EXPECT_THAT(table, HasSubstr("objects: 9 objects of 80 bytes, 1 mesh, 2048x2048"));
  EXPECT_THAT(table, testing::ContainsRegex("hand/recipe( +[0-9.]+){3} +9 +1.000 +1.000 +- "));
  EXPECT_THAT(table,
              testing::ContainsRegex("ferry/auto( +[0-9.]+){3} +1( +[0-9.]+){3} .*chose batch"));
}

TEST(Bench, RefusesBadOptionsByName) {
  const auto running = [](const Options& options) { return [options] { output_of(options); }; };
  EXPECT_THAT(running({.objects = 0}), fails_with("--objects is 0"));
  EXPECT_THAT(running({.objects = 4'000'001}), fails_with("from 1 to 4000000"));
  EXPECT_THAT(running({.frames = 0}), fails_with("--frames is 0"));
  EXPECT_THAT(running({.workload = "materials", .reloads = 4}),
              fails_with("--reloads is 4, but must be from 5"));
  EXPECT_THAT(running({.reloads = 5}), fails_with("only for --workload materials"));
  EXPECT_THAT(running({.threads = 65}), fails_with("--threads is 65, but must be from 1 to 64"));
  EXPECT_THAT(running({.objects = 2, .threads = 3}), fails_with("only 2 objects"));
  EXPECT_THAT(running({.workload = "sparse", .threads = 2}), fails_with("on 1 thread"));
  EXPECT_THAT(running({.workload = "passes", .threads = 2}), fails_with("on 1 thread"));
  EXPECT_THAT(running({.workload = "skinned", .objects = 100'001}), fails_with("from 1 to 100000"));
  EXPECT_THAT(running({.workload = "programs", .objects = 29}), fails_with("must be from 30"));
  EXPECT_THAT(running({.workload = "programs", .frames = 2}), fails_with("draws nothing"));
  EXPECT_THAT(running({.workload = "cubes"}), fails_with("no workload 'cubes'"));
  EXPECT_THAT(running({.rows = {"ferry/copy"}}), fails_with("no row 'ferry/copy'"));
  EXPECT_THAT(running({.matrix = true, .rows = {"sets"}}), fails_with("no row 'sets'"));
  EXPECT_THAT(running({.matrix = true, .threads = 2}), fails_with("--matrix takes no"));
  EXPECT_THAT(running({.scene = "absent.gltf"}), fails_with("absent.gltf"));
  const SceneFile points{2};
  EXPECT_THAT(running({.scene = points.path()}),
              fails_with("scene.gltf: the scene has no triangles"));
  const SceneFile empty{};
  EXPECT_THAT(running({.scene = empty.path()}), fails_with("scene.gltf"));
}

}  // namespace
}  // namespace ferry::test::bench_test
