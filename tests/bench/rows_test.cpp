// The benchmark's own checks: that a wrong row is caught, and that an impossible one is left out.
#include <gmock/gmock.h>
#include <glm/mat3x3.hpp>

#include <set>
#include <sstream>

#include "bench/crew.hpp"
#include "bench/report.hpp"
#include "bench/script.hpp"
#include "bench/vulkan/hand/rows.hpp"
#include "bench/vulkan/measure.hpp"
#include "host/device.hpp"
#include "host/exits.hpp"

namespace ferry::test::rows_test {
namespace {

using namespace tool::bench;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
namespace gpu = tool::gpu;

/// Changes what a row is about to draw. `objects` is a copy of the frame's.
using Fault = std::function<void(Frame& frame, std::vector<Object>& objects)>;

class FaultyRow final : public Row {
 public:
  FaultyRow(std::unique_ptr<Row> row, Fault fault)
      : row_(std::move(row)), fault_(std::move(fault)) {}

  Work record(Frame frame) override {
    std::vector<Object> objects(frame.objects.begin(), frame.objects.end());
    fault_(frame, objects);
    frame.objects = objects;
    return row_->record(frame);
  }
  [[nodiscard]] Place place() const override { return row_->place(); }

 private:
  std::unique_ptr<Row> row_;
  Fault fault_;
};

class PictureCheck : public testing::Test {
 protected:
  using Make = std::function<std::unique_ptr<Row>(const Rig&)>;

  explicit PictureCheck(const std::string& name = "meshes", Make row = hand::make_push)
      : make(std::move(row)), workload(generate_workload(name, 100)) {}

  /// The error of a run of a right row beside one with `fault`; empty if there is none.
  /// The faulty row takes its materials from `source`, if that is given.
  std::string error_with(const Fault& fault, const Rig* source = nullptr) {
    const auto make_faulty = [&](const Rig& on) {
      return std::make_unique<FaultyRow>(make(source != nullptr ? *source : on), fault);
    };
    const std::vector<Entry> entries{{{"hand", "right"}, "", make},
                                     {{"hand", "faulty"}, "", make_faulty}};
    std::ostringstream progress;
    try {
      measure(rig, entries, 1, 1, progress);
    } catch (const std::runtime_error& error) {
      return error.what();
    }
    return "";
  }

  void expect_caught(const Fault& fault, const Rig* source = nullptr) {
    EXPECT_THAT(error_with(fault, source),
                HasSubstr("hand/faulty did not draw what hand/right drew"));
  }

  void TearDown() override { EXPECT_THAT(log->messages(), IsEmpty()); }

  std::shared_ptr<gpu::ValidationLog> log = std::make_shared<gpu::ValidationLog>();
  tool::host::Device device{{.validation = log}};
  Make make;
  Workload workload;
  Rig rig{device, workload};
};

TEST_F(PictureCheck, PassesARightRowWhosePictureShowsEveryObject) {
  EXPECT_EQ(error_with([](Frame&, auto&) {}), "");
  const std::vector<std::uint8_t> pixels = rig.read_pixels();
  const auto red_at = [&](std::size_t x, std::size_t y) {
    return pixels[(y * Rig::extent.width + x) * 4];
  };
  const std::size_t cell = Rig::extent.width / 10;
  for (std::size_t index = 0; index < 100; ++index) {
    EXPECT_GT(red_at(index % 10 * cell + cell / 2, index / 10 * cell + cell / 2), 0) << index;
  }
  EXPECT_EQ(red_at(0, 0), 0);
}

TEST_F(PictureCheck, CatchesABlankPicture) {
  expect_caught([](Frame&, auto& objects) { objects.clear(); });
}

TEST_F(PictureCheck, CatchesOneObjectWithItsNeighboursColour) {
  expect_caught([](Frame&, auto& objects) { objects[57].color = objects[58].color; });
}

TEST_F(PictureCheck, CatchesOneStaleMatrixOrColourOrCamera) {
  std::vector<Object> old(workload.count());
  const auto rewind = [&](const Frame& frame) {
    return animate(workload, frame.number - frames_in_flight, old);
  };
  expect_caught([&](Frame& frame, auto& objects) {
    rewind(frame);
    objects.back().model = old.back().model;
  });
  expect_caught([&](Frame& frame, auto& objects) {
    rewind(frame);
    objects.front().color = old.front().color;
  });
  expect_caught([&](Frame& frame, auto&) { frame.camera = rewind(frame); });
}

TEST_F(PictureCheck, CatchesAFaultInOnlyOneFrameSlot) {
  for (std::size_t slot = 0; slot < frames_in_flight; ++slot) {
    expect_caught([slot](Frame& frame, auto& objects) {
      if (frame.slot() == slot) objects.pop_back();
    });
  }
}

class MaterialCheck : public PictureCheck {
 protected:
  MaterialCheck() : PictureCheck("materials", hand::make_materials) {
    // As small as in a run of 10,000, which is quicker and the harder case.
    for (Object& object : workload.at_rest) object.model *= glm::mat4(glm::mat3(0.1F));
  }

  static constexpr std::int64_t last_frame = warm_up_frames;
};

TEST_F(MaterialCheck, CatchesAnEditThatIsLostOrAFrameLate) {
  EXPECT_EQ(error_with([](Frame&, auto&) {}), "");
  expect_caught([](Frame& frame, auto&) {
    if (frame.number == 0) frame.edits = {};
  });
  std::vector<Edit> late;
  expect_caught([&](Frame& frame, auto&) {
    if (frame.number == last_frame - 1) {
      late.assign(frame.edits.begin(), frame.edits.end());
      frame.edits = {};
    } else if (frame.number == last_frame) {
      late.insert(late.end(), frame.edits.begin(), frame.edits.end());
      frame.edits = late;
    }
  });
}

TEST_F(MaterialCheck, CatchesOneWrongNumberOrTexture) {
  Workload altered = workload;
  const Rig source(device, altered);
  const auto expect_caught_with = [&](const std::function<void(Material&)>& change) {
    altered.materials = workload.materials;
    change(altered.materials.back());
    expect_caught([](Frame&, auto&) {}, &source);
  };
  const auto layers = [](Material & material) -> auto& {
    return std::get<Surface<16>>(material.surface).layers;
  };
  expect_caught_with([&](Material& material) { layers(material).front().x += 1.F / 256; });
  expect_caught_with([&](Material& material) { layers(material).back().w += 1.F / 256; });
  expect_caught_with([](Material& material) { material.albedo ^= 1U; });
  expect_caught_with([](Material& material) { material.glow ^= 1U; });
}

/// Shading all pixels for every row would take a CPU device long, so the objects are made small.
TEST(LitRows, DrawAlikeAloneAndInShares) {
  const auto log = std::make_shared<gpu::ValidationLog>();
  const tool::host::Device device({.validation = log});
  const Capacity capacity = Capacity::of(device);
  const auto run = [&](const char* name, std::uint32_t threads,
                       const std::vector<std::string>& rows) {
    Workload workload = generate_workload(name, 81);
    const glm::mat4 shrink(glm::mat3(0.1F));
    for (Object& object : workload.at_rest) object.model = shrink * object.model;
    const Rig rig(device, workload);
    Lineup lineup = choose_rows(capacity, workload, rows);
    leave_out_refused(rig, lineup);
    std::ostringstream progress;
    return measure(rig, lineup.entries, 1, threads, progress).size();
  };
  // An old driver lacks descriptor indexing, and gets derivatives of a batched material wrong.
  const bool old = capacity.bindless_textures == 0;
  EXPECT_GE(run("mixed", 2, {}), old ? 11 : 14);
  EXPECT_EQ(run("shaded", 1, {"auto", "hand/batch+batch"}), old ? 2 : 3);
  EXPECT_THAT(log->messages(), IsEmpty());
}

class ShadedCheck : public PictureCheck {
 protected:
  ShadedCheck()
      : PictureCheck("shaded",
                     [](const Rig& on) { return hand::make_lit_push(on, gpu::Memory::host); }) {
    for (Object& object : workload.at_rest)
      object.model = glm::mat4(glm::mat3(0.1F)) * object.model;
  }
};

TEST_F(ShadedCheck, CatchesOneCoveredObjectWithAnotherColourOrMaterial) {
  expect_caught([](Frame&, auto& objects) { objects[44].color = objects[45].color; });
  std::vector<std::uint32_t> material_of = workload.material_of;
  material_of[44] = material_of[44] == 0 ? 1 : 0;
  expect_caught([&](Frame& frame, auto&) { frame.material_of = material_of; });
}

class SparseCheck : public PictureCheck {
 protected:
  SparseCheck() : PictureCheck("sparse", hand::make_mapped_changes) {}
};

TEST_F(SparseCheck, CatchesOneLostChange) {
  expect_caught([](Frame& frame, auto&) {
    if (frame.number == 0) frame.changed = {};
  });
}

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
}  // namespace ferry::test::rows_test
