// The parts of the benchmark that need no device.
#include <gmock/gmock.h>

#include <set>
#include <sstream>

#include "bench/crew.hpp"
#include "bench/report.hpp"
#include "bench/script.hpp"
#include "bench/vulkan/lineup.hpp"
#include "host/exits.hpp"

namespace ferry::test::logic_test {
namespace {

using namespace tool::bench;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Script, ChangesTheListedObjectsAndNoOthers) {
  const Workload workload = generate_workload("sparse", 1000);
  Script script(workload);
  std::vector<Object> before = workload.at_rest;
  for (std::int64_t number = 0; number < 200; ++number) {
    const FrameData frame = script.advance(number, Form::object);
    std::set<std::uint32_t> differing;
    for (std::uint32_t index = 0; index < frame.count(); ++index) {
      const Object& object = frame.objects[index];
      if (object.model != before[index].model || object.color != before[index].color)
        differing.insert(index);
    }
    ASSERT_EQ(differing, std::set(frame.changed.begin(), frame.changed.end()));
    ASSERT_EQ(frame.changed.size(), 10);
    before.assign(frame.objects.begin(), frame.objects.end());
  }
}

TEST(Workload, MixedHasItsFullSize) {
  const Workload mixed = generate_workload("mixed", 100'000);
  EXPECT_EQ(std::set(mixed.material_of.begin(), mixed.material_of.end()).size(), 5'000);
  EXPECT_EQ(std::set(mixed.mesh_of.begin(), mixed.mesh_of.end()).size(), 64);
  EXPECT_FALSE(std::ranges::is_sorted(std::span(mixed.material_of).first(10)));
}

TEST(Workload, SkinnedHasEveryCountOfJointsFrom8To64) {
  const Workload skinned = generate_workload("skinned", 10'000);
  std::set<std::uint32_t> counts;
  std::uint32_t end = 0;
  for (const Skeleton& skeleton : skinned.skeletons) {
    ASSERT_EQ(skeleton.first, end);
    end += skeleton.count;
    counts.insert(skeleton.count);
  }
  EXPECT_EQ(counts.size(), 57);
  EXPECT_EQ(*counts.begin(), 8);
  EXPECT_EQ(*counts.rbegin(), 64);
}

/// How often the value differs from the one before it.
int changes_in(const std::vector<std::uint32_t>& values) {
  int changes = 0;
  for (std::size_t index = 1; index < values.size(); ++index)
    changes += values[index] != values[index - 1] ? 1 : 0;
  return changes;
}

TEST(Workload, GameHasItsFullSizeAndSortsByPipelineThenMaterial) {
  Workload game = generate_workload("game", 20'000);
  EXPECT_EQ(game.vertex_buffers.size(), 500);
  EXPECT_EQ(game.textures, 256);
  EXPECT_GT(changes_in(game.pipeline_of), 19'000);
  sort_objects(game);
  EXPECT_EQ(changes_in(game.pipeline_of), 31);
  EXPECT_EQ(changes_in(game.material_of), 1'999);
  EXPECT_EQ(changes_in(game.mesh_of), 1'999);
  EXPECT_EQ(std::set(game.mesh_of.begin(), game.mesh_of.end()).size(), 500);
}

TEST(Crew, RunsEveryMemberOnItsOwnThreadAndPassesOnAFailure) {
  Crew crew(3);
  std::vector<std::thread::id> threads(3);
  crew.rouse();
  EXPECT_THROW(crew.run([](std::uint32_t member) {
    if (member == 2) throw std::runtime_error("failed");
  }),
               std::runtime_error);
  crew.rouse();
  crew.run([&](std::uint32_t member) { threads[member] = std::this_thread::get_id(); });
  EXPECT_EQ(threads[0], std::this_thread::get_id());
  EXPECT_EQ(std::set(threads.begin(), threads.end()).size(), 3);
  EXPECT_THAT(threads, testing::Not(testing::Contains(std::thread::id())));
}

std::vector<std::string> left_out(const Capacity& capacity, const std::string& workload,
                                  const std::vector<std::string>& filter = {}) {
  std::vector<std::string> names;
  const std::vector<Candidate> rows = candidates_of(capacity, generate_workload(workload, 100));
  for (const LeftOut& row : select_rows(rows, {filter}, 100, capacity.live_sets).left_out) {
    names.push_back(row.name.text());
  }
  return names;
}

TEST(Lineup, LeavesOutWhatTheDeviceCannotRun) {
  EXPECT_THAT(left_out({8000, true, 900}, "objects"), IsEmpty());
  EXPECT_THAT(left_out({8000, true, 900}, "meshes"), ElementsAre("ferry/span"));
  EXPECT_THAT(left_out({7999, true}, "objects"),
              ElementsAre("hand/batch", "hand/batch-streamed", "hand/batch-host", "hand/storage"));
  EXPECT_THAT(left_out({8000, false}, "objects"), IsEmpty());
  EXPECT_THAT(left_out({8000, false}, "meshes"),
              ElementsAre("hand/batch", "ferry/span", "hand/batch-streamed", "hand/batch-host"));
  EXPECT_THAT(left_out({.storage_range = 8000, .inline_blocks = false}, "objects"),
              ElementsAre("hand/inline", "ferry/inline"));
  EXPECT_THAT(left_out({.storage_range = 8000, .push_descriptors = false}, "objects"),
              ElementsAre("hand/push-descriptor", "ferry/push-descriptor"));
  EXPECT_THAT(left_out({.inline_blocks = false}, "materials"), ElementsAre("ferry/inline"));
  EXPECT_THAT(left_out({.storage_range = 15999}, "repacked"),
              ElementsAre("hand/batch", "hand/batch-streamed", "hand/exact"));
  EXPECT_THAT(left_out({.storage_range = 7999}, "sparse"),
              ElementsAre("hand/mapped", "hand/staged"));
  EXPECT_THAT(left_out({.storage_range = 8000, .indirect = true, .bindless_textures = 10}, "mixed"),
              IsEmpty());
  EXPECT_THAT(left_out({.storage_range = 8000, .indirect = true, .bindless_textures = 9}, "mixed"),
              ElementsAre("hand/batch+batch", "hand/batch+batch-streamed", "hand/grouped",
                          "hand/grouped-streamed"));
}

TEST(Lineup, CountsAllJointsAndAllPasses) {
  const auto bytes = static_cast<std::uint32_t>(generate_workload("skinned", 100).joints() * 64);
  EXPECT_THAT(left_out({bytes}, "skinned"), IsEmpty());
  EXPECT_THAT(left_out({bytes - 1}, "skinned"), ElementsAre("hand/batch", "hand/batch-streamed"));
  EXPECT_THAT(left_out({8000, true, 505}, "passes", {"grouped"}), IsEmpty());
  EXPECT_THAT(left_out({8000, true, 504}, "passes", {"grouped"}), ElementsAre("hand/recipe"));
}

TEST(Lineup, LeavesTheOtherRowsTheirAllocations) {
  EXPECT_THAT(left_out({.allocations = 356}, "materials"), IsEmpty());
  EXPECT_THAT(left_out({.allocations = 355}, "materials"), ElementsAre("hand/recipe"));
}

TEST(Lineup, CountsLiveSetsAcrossTheChosenRows) {
  EXPECT_THAT(left_out({8000, true, 899}, "objects"), ElementsAre("hand/inline", "ferry/inline"));
  EXPECT_THAT(left_out({8000, true, 499}, "objects"),
              ElementsAre("hand/uniform", "ferry/uniform", "hand/inline", "ferry/inline"));
  EXPECT_THAT(left_out({8000, true, 500}, "objects", {"ferry"}), IsEmpty());
  EXPECT_THAT(left_out({8000, true, 99}, "objects", {"push-descriptor", "push"}),
              ElementsAre("hand/recipe", "hand/push-descriptor", "ferry/push-descriptor"));
  EXPECT_THROW(left_out({8000, true, 99}, "objects", {"recipe"}), tool::Unavailable);
  EXPECT_THAT(left_out({8000, true, 110}, "mixed", {"auto"}), IsEmpty());
  EXPECT_THAT(left_out({8000, true, 109}, "mixed", {"auto"}), ElementsAre("ferry/auto"));
  EXPECT_THAT(left_out({.live_sets = 899}, "materials"), ElementsAre("ferry/uniform"));
  EXPECT_THAT(left_out({8000, true, 99}, "objects", {"dynamic", "push"}),
              ElementsAre("hand/recipe", "hand/dynamic", "ferry/dynamic"));
}

TEST(Report, GivesRatiosAndSaysWhatIsLeftOut) {
  const Report report{
      .objects = 1000,
      .results = {
          .rows = {{.name = {"hand", "recipe"}, .draw_calls = 1000, .cpu_ms = 8, .gpu_ms = 4},
                   {.name = {"ferry", "auto"},
                    .chosen_route = "batch",
                    .draw_calls = 1,
                    .cpu_ms = 1,
                    .gpu_ms = 2},
                   {.name = {"hand", "batch"}, .draw_calls = 1, .cpu_ms = 0.8, .gpu_ms = 2}},
          .left_out = {{{"hand", "uniform"}, "too many sets"}}}};
  const std::string table = to_table(report);
  EXPECT_THAT(table,
              testing::ContainsRegex("ferry/auto +1.000 +1000.0 +2.000 +1 +0.125 +0.500 +1.250 "));
  EXPECT_THAT(table, HasSubstr("hand/uniform is left out: too many sets."));
  EXPECT_THAT(to_json(report), HasSubstr(R"("reason": "too many sets")"));
}

TEST(Report, RanksTheWorstRowsOfAllRuns) {
  const auto run = [](const char* workload, double best, double set, double named) {
    const auto row = [](const char* by, const char* route, double ms) {
      return Measurement{.name = {by, route}, .cpu_ms = ms, .picture = 1};
    };
    return Report{
        .workload = workload,
        .objects = 9,
        .results = {{row("hand", "recipe", 8), row("hand", "batch", best), row("hand", "push", 6),
                     row("ferry", "set", set), row("ferry", "push", named)}}};
  };
  const std::array reports{run("one", 1, 4, 60), run("two", 5, 10, 3)};
  const std::string text = worst_rows(reports);
  EXPECT_THAT(text, testing::ContainsRegex(
                        "recipe +CPU[^\n]*\n  two, 9: ferry/set +10.000 +- +0 +1.250 +2.000 "));
  EXPECT_THAT(text,
              testing::ContainsRegex(
                  "best by hand +CPU[^\n]*\n  one, 9: ferry/set +4.000 +- +0 +0.500 +4.000 "));
  EXPECT_THAT(text, testing::ContainsRegex(
                        "same by hand +CPU[^\n]*\n  one, 9: ferry/push [^\n]* 10.000 +-\n"));
}

TEST(Report, ComparesARowOnlyWithThoseThatHaveItsFreedomOfOrder) {
  const auto row = [](const char* by, const char* route, double ms) {
    return Measurement{.name = {by, route}, .cpu_ms = ms, .picture = 1};
  };
  const Report report{.objects = 9,
                      .results = {{row("hand", "recipe", 8), row("hand", "batch+batch", 4),
                                   row("hand", "grouped", 2), row("hand", "grouped-streamed", 1),
                                   row("ferry", "auto", 6), row("ferry", "stored-any-order", 3)}}};
  const std::string table = to_matrix_table(report);
  EXPECT_THAT(table, testing::ContainsRegex("ferry/auto +6.000 +- +0 +0.750 +1.500 +- "));
  EXPECT_THAT(table, testing::ContainsRegex("any-order +3.000 +- +0 +0.375 +3.000 +1.500 "));
  EXPECT_THAT(to_json(report), HasSubstr(R"("best_by_hand": "batch+batch")"));
  EXPECT_THAT(to_json(report), HasSubstr(R"("best_in_any_order": "grouped-streamed")"));
}

/// A row that draws two pixels, takes `ms` for a frame, and throws in the frame `fails_at`. It adds
/// the number of each frame to `log`.
class FakePlayer final : public Player, RowFacts {
 public:
  FakePlayer(std::uint8_t pixel, std::int64_t fails_at, int ms,
             std::vector<std::int64_t>* log = nullptr)
      : pixel_(pixel), fails_at_(fails_at), ms_(ms), log_(log) {}

  FrameCost play(const FrameData& frame, Take /*take*/) override {
    if (frame.number == fails_at_) throw std::runtime_error("it broke");
    if (log_ != nullptr) log_->push_back(frame.number);
    std::this_thread::sleep_for(std::chrono::milliseconds(ms_));
    return {1, static_cast<double>(ms_)};
  }
  [[nodiscard]] std::vector<std::uint8_t> read_pixels() const override {
    return {0, 0, 0, 0, 0, pixel_, pixel_, 0};
  }
  [[nodiscard]] const RowFacts& row() const override { return *this; }
  [[nodiscard]] Place place() const override { return Place::host; }

 private:
  std::uint8_t pixel_;
  std::int64_t fails_at_;
  int ms_;
  std::vector<std::int64_t>* log_;
};

Contender fake(const char* route, std::uint8_t pixel = 0, std::int64_t fails_at = -1, int ms = 2) {
  return {{"hand", route}, "", [=] { return std::make_unique<FakePlayer>(pixel, fails_at, ms); }};
}

Results results_of(const std::vector<Contender>& contenders, const Schedule& schedule) {
  Results results;
  std::ostringstream progress;
  take_turns({.is_cpu = true}, generate_workload("objects", 1), contenders, schedule, results,
             progress);
  return results;
}

TEST(Turns, KeepTheOtherRowsWhenSomeFail) {
  const Contender absent{{"hand", "absent"}, "", []() -> std::unique_ptr<Player> {
                           throw tool::Unavailable("no library");
                         }};
  const Report report{.workload = "objects",
                      .objects = 1,
                      .results = results_of({fake("recipe"), fake("throws", 0, 6), absent,
                                             fake("wrong", 3), fake("right")},
                                            {.frames = 7})};
  ASSERT_EQ(report.results.rows.size(), 3);
  EXPECT_EQ(report.results.rows.back().frames, 7);
  const std::string table = to_table(report);
  EXPECT_THAT(table, HasSubstr("hand/absent is left out: no library.\n"
                               "hand/throws FAILED: it broke.\n"
                               "hand/wrong FAILED: it did not draw what hand/recipe drew: 1 of 2 "
                               "pixels differ, by at most 3 of 255.\n"));
  EXPECT_THAT(table, testing::Not(HasSubstr("same pixels")));
  EXPECT_THAT(
      [&] {
        require_no_failure({&report, 1});
      },
      testing::ThrowsMessage<std::runtime_error>(
          "hand/throws failed in objects: it broke (and 1 more)"));
}

TEST(Turns, EndARowAtItsTimeLimitAndStillComparePictures) {
  const Results results =
      results_of({fake("recipe"), fake("wrong", 1)}, {.frames = 1'000, .row_ms = 1});
  EXPECT_EQ(results.rows.at(0).frames, 5);
  EXPECT_EQ(results.failed.size(), 1);
}

TEST(Turns, SpareASlowRowItsWarmUpOnlyUnderATimeLimit) {
  // The slow rows would throw in their fifth frame.
  const Results results =
      results_of({fake("recipe"), fake("slow", 0, 4, 30), fake("wrong", 1, 4, 30)},
                 {.frames = 1'000, .row_ms = 1});
  EXPECT_EQ(results.rows.at(1).frames, 2);
  ASSERT_EQ(results.failed.size(), 1);
  EXPECT_THAT(results.failed[0].reason, HasSubstr("pixels differ"));
  EXPECT_EQ(results_of({fake("slow", 0, -1, 30)}, {.frames = 1}).rows.at(0).frames, 1);
}

TEST(Turns, OfSlowRowsLastOneFrame) {
  std::vector<std::int64_t> slow;
  std::vector<std::int64_t> fast;
  const auto logged = [](const char* route, int ms, std::vector<std::int64_t>& log) -> Contender {
    return {
        {"hand", route}, "", [ms, &log] { return std::make_unique<FakePlayer>(0, -1, ms, &log); }};
  };
  results_of({logged("one", 26, slow), logged("other", 26, slow)}, {.frames = 1});
  EXPECT_THAT(slow, testing::ElementsAre(0, 0, 1, 1, 2, 2, 3, 3, 4, 4));
  results_of({logged("one", 0, fast), logged("other", 0, fast)}, {.frames = 1});
  EXPECT_THAT(fast, testing::ElementsAre(0, 1, 2, 3, 4, 0, 1, 2, 3, 4));
}

TEST(Report, GivesCreationAndReloads) {
  Report report{.objects = 1000,
                .results = {{{.name = {"hand", "recipe"}, .creation = Creation{400, 1000}},
                             {.name = {"ferry", "auto"}, .creation = Creation{5, 2}}}},
                .reloads = Reloads{9, {.pages = 3}, {.pages = 2}, {.pages = 4}}};
  EXPECT_THAT(to_table(report), testing::ContainsRegex("ferry/auto +5.000 +0.0125 +2\n"));
  EXPECT_THAT(to_table(report), testing::ContainsRegex("after 9 loads.*\npages +3 +2 +4\n"));
  report.results.rows.erase(report.results.rows.begin());
  EXPECT_THAT(to_table(report), testing::ContainsRegex("ferry/auto +5.000 +- +2\n"));
  EXPECT_THAT(to_json(report), testing::Not(HasSubstr("create_ratio")));
}

TEST(Report, RefusesCountsThatKeepGrowing) {
  const vk::Holdings settled{2, 1024, 1024, 3, 500};
  EXPECT_NO_THROW(require_flat({9, settled, settled}));
  EXPECT_THAT(
      [&] {
        require_flat({9, settled, {3, 2048, 2048, 4, 501}});
      },
      testing::ThrowsMessage<std::runtime_error>(HasSubstr(
          "load 9: pages from 2 to 3, page_bytes from 1024 to 2048, descriptor_pools from "
          "3 to 4, descriptor_sets from 500 to 501")));
}

}  // namespace
}  // namespace ferry::test::logic_test
