// The benchmark's own checks: that a wrong row is caught, and that an impossible one is left out.
#include <gmock/gmock.h>

#include <sstream>

#include "bench/hand/rows.hpp"
#include "bench/report.hpp"

namespace ferry::test {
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
  FaultyRow(const Rig& rig, Fault fault) : row_(hand::make_push(rig)), fault_(std::move(fault)) {}

  std::uint64_t record(Frame frame) override {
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
  /// The error of a run of a right row beside one with `fault`; empty if there is none.
  std::string error_with(const Fault& fault) {
    const std::vector<Entry> entries{{{"hand", "right"}, "", hand::make_push},
                                     {{"hand", "faulty"}, "", [&](const Rig& on) {
                                        return std::make_unique<FaultyRow>(on, fault);
                                      }}};
    std::ostringstream progress;
    try {
      measure(rig, entries, 1, progress);
    } catch (const std::runtime_error& error) {
      return error.what();
    }
    return "";
  }

  void expect_caught(const Fault& fault) {
    EXPECT_THAT(error_with(fault), HasSubstr("hand/faulty did not draw what hand/right drew"));
  }

  void TearDown() override { EXPECT_THAT(log->messages(), IsEmpty()); }

  std::shared_ptr<gpu::ValidationLog> log = std::make_shared<gpu::ValidationLog>();
  gpu::Device device{{.validation = log}};
  Workload workload = generate_workload("meshes", 100);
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
  EXPECT_THAT(left_out({8000, true, 500}, "meshes"), IsEmpty());
  EXPECT_THAT(left_out({7999, true}, "objects"),
              ElementsAre("hand/batch", "hand/batch-host", "hand/storage"));
  EXPECT_THAT(left_out({8000, false}, "objects"), IsEmpty());
  EXPECT_THAT(left_out({8000, false}, "meshes"), ElementsAre("hand/batch", "hand/batch-host"));
}

TEST(Lineup, CountsLiveSetsAcrossTheChosenRows) {
  EXPECT_THAT(left_out({8000, true, 499}, "objects"), ElementsAre("hand/uniform", "ferry/uniform"));
  EXPECT_THAT(left_out({8000, true, 499}, "objects", {"ferry"}), IsEmpty());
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

}  // namespace
}  // namespace ferry::test
