// The benchmark's own checks: that right rows draw alike, and that a wrong one is caught.
#include <gmock/gmock.h>
#include <glm/mat3x3.hpp>

#include <sstream>

#include "bench/vulkan/hand/rows.hpp"
#include "bench/vulkan/measure.hpp"
#include "host/device.hpp"

namespace ferry::test::rows_test {
namespace {

using namespace tool::bench;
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

Results results_of(const Rig& rig, const std::vector<Entry>& entries, Crew* crew = nullptr) {
  std::vector<Contender> contenders;
  contenders.reserve(entries.size());
  for (const Entry& entry : entries) contenders.push_back(contender_of(rig, entry, crew));
  Results results;
  std::ostringstream progress;
  take_turns(venue_of(rig), rig.workload(), contenders, {}, results, progress);
  return results;
}

std::unique_ptr<Row> make_pushing_row(const Rig& rig) {
  return hand::make_material_sets(
      rig, {Path::push, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, gpu::Memory::host});
}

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
    std::string errors;
    for (const LeftOut& row : results_of(rig, entries).failed)
      errors += row.name.text() + ": " + row.reason;
    return errors;
  }

  void expect_caught(const Fault& fault, const Rig* source = nullptr) {
    EXPECT_THAT(error_with(fault, source),
                HasSubstr("hand/faulty: it did not draw what hand/right drew"));
  }

  void TearDown() override { EXPECT_THAT(log->messages(), IsEmpty()); }

  std::shared_ptr<gpu::ValidationLog> log = std::make_shared<gpu::ValidationLog>();
  tool::host::Device device{{.validation = log}};
  Make make;
  Workload workload;
  Rig rig{device, workload};
};

TEST_F(PictureCheck, PassesARightRowWhosePictureShowsEveryObject) {
  // Read during the row's turn, as a GPU is kept busy with empty passes after it.
  std::vector<std::uint8_t> pixels;
  const auto read_last_picture = [&](Frame& frame, auto&) {
    if (frame.number == 1) pixels = rig.read_pixels();
  };
  EXPECT_EQ(error_with(read_last_picture), "");
  ASSERT_FALSE(pixels.empty());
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
    const std::vector<Entry> all = entries_of(workload);
    std::vector<Entry> chosen;
    for (const std::size_t row :
         select_rows(candidates_of(capacity, workload), {rows}, 81, {}).chosen)
      chosen.push_back(all[row]);
    Crew crew(threads);
    const Results results = results_of(rig, chosen, threads > 1 ? &crew : nullptr);
    for (const LeftOut& row : results.failed)
      ADD_FAILURE() << row.name.text() << ": " << row.reason;
    return results.rows.size();
  };
  // An old driver lacks descriptor indexing, and gets derivatives of a batched material wrong.
  const bool old = capacity.bindless_textures == 0;
  EXPECT_GE(run("mixed", 2, {}), old ? 20 : 25);
  EXPECT_GE(run("passes", 1, {}), old ? 10 : 12);
  EXPECT_EQ(run("shaded", 1, {"auto", "hand/batch+batch"}), old ? 2 : 3);
  EXPECT_THAT(log->messages(), IsEmpty());
}

class ShadedCheck : public PictureCheck {
 protected:
  ShadedCheck() : PictureCheck("shaded", make_pushing_row) {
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

std::unique_ptr<Row> make_recipe(const Rig& rig) {
  return entries_of(rig.workload()).front().make(rig);
}

class PassesCheck : public PictureCheck {
 protected:
  PassesCheck() : PictureCheck("passes", make_recipe) {
    for (Object& object : workload.at_rest) object.model *= glm::mat4(glm::mat3(0.1F));
  }
};

TEST_F(PassesCheck, CatchesOneObjectThatOneShadowPassLacks) {
  for (const std::uint32_t pass : {1U, 3U}) {
    expect_caught([pass](Frame& frame, auto& objects) {
      if (frame.pass == pass) objects.pop_back();
    });
  }
}

TEST_F(PassesCheck, CatchesAShadowPassWithTheViewOfAnother) {
  expect_caught([](Frame& frame, auto&) {
    if (frame.pass == 0) frame.lighting = &frame.shadow_views[1];
  });
}

class SkinnedCheck : public PictureCheck {
 protected:
  SkinnedCheck() : PictureCheck("skinned", make_recipe) {
    // As small as in a run of 10,000, which is quicker and the harder case.
    for (Object& object : workload.at_rest) object.model *= glm::mat4(glm::mat3(0.1F));
  }
};

TEST_F(SkinnedCheck, CatchesOneArrayThatIsAJointShortOrEndsInAnother) {
  std::vector<Skeleton> skeletons = workload.skeletons;
  Skeleton& longest = *std::ranges::max_element(skeletons, {}, &Skeleton::count);
  --longest.count;
  expect_caught([&](Frame& frame, auto&) { frame.skeletons = skeletons; });
  std::vector<glm::mat4> joints;
  expect_caught([&](Frame& frame, auto&) {
    joints.assign(frame.joints.begin(), frame.joints.end());
    joints[longest.first + longest.count] = joints[longest.first];
    frame.joints = joints;
  });
}

class GameCheck : public PictureCheck {
 protected:
  GameCheck() : PictureCheck("game", make_pushing_row) {
    for (Object& object : workload.at_rest) object.model *= glm::mat4(glm::mat3(0.1F));
  }
};

TEST_F(GameCheck, CatchesAWrongPipelineMaterialOrVertexBuffer) {
  const auto expect_caught_in = [&](std::vector<std::uint32_t> indices, auto member) {
    indices[44] = indices[44] == 0 ? 1 : 0;
    expect_caught([&](Frame& frame, auto&) { frame.*member = indices; });
  };
  expect_caught_in(workload.pipeline_of, &Frame::pipeline_of);
  expect_caught_in(workload.material_of, &Frame::material_of);
  expect_caught_in(workload.mesh_of, &Frame::mesh_of);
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

}  // namespace
}  // namespace ferry::test::rows_test
