// The parts of the benchmark that need no device.
#include <gmock/gmock.h>

#include <set>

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
  for (const LeftOut& row :
       choose_rows(capacity, generate_workload(workload, 100), filter).left_out) {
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
              ElementsAre("hand/batch+batch", "hand/batch+batch-streamed"));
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
      .rows = {{.name = {"hand", "recipe"}, .draw_calls = 1000, .cpu_ms = 8, .gpu_ms = 4},
               {.name = {"ferry", "auto"},
                .chosen_route = "batch",
                .draw_calls = 1,
                .cpu_ms = 1,
                .gpu_ms = 2},
               {.name = {"hand", "batch"}, .draw_calls = 1, .cpu_ms = 0.8, .gpu_ms = 2}},
      .left_out = {{{"hand", "uniform"}, "too many sets"}}};
  const std::string table = to_table(report);
  EXPECT_THAT(table,
              testing::ContainsRegex("ferry/auto +1.000 +1000.0 +2.000 +1 +0.125 +0.500 +1.250 "));
  EXPECT_THAT(table, HasSubstr("hand/uniform is left out: too many sets."));
  EXPECT_THAT(to_json(report), HasSubstr(R"("reason": "too many sets")"));
}

TEST(Report, GivesCreationAndReloads) {
  Report report{.objects = 1000,
                .rows = {{.name = {"hand", "recipe"}, .creation = Creation{400, 1000}},
                         {.name = {"ferry", "auto"}, .creation = Creation{5, 2}}},
                .reloads = Reloads{9, {.pages = 3}, {.pages = 2}, {.pages = 4}}};
  EXPECT_THAT(to_table(report), testing::ContainsRegex("ferry/auto +5.000 +0.0125 +2\n"));
  EXPECT_THAT(to_table(report), testing::ContainsRegex("after 9 loads.*\npages +3 +2 +4\n"));
  report.rows.erase(report.rows.begin());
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
