// Draws that each have a runtime array of their own merge, and read nothing of another's.
#include "vulkan/skinned.hpp"

namespace ferry::test::arrays_test {
namespace {

using testing::HasSubstr;

struct Bone {
  std::array<float, 3> weights;
};
FERRY_FIELDS(Bone, weights);

struct Skin {
  int row;
  Pixel tint;
  std::vector<Bone> bones;
};
FERRY_FIELDS(Skin, row, tint, bones);

const std::vector<BlockDeclaration> skinned{per_draw<Object>("object"),
                                            per_draw<Joints>(Slot{1, 1})};

TEST(RuntimeArrays, MergeHoweverTheyAreGivenAndCompiled) {
  Rig rig;
  for (const CompileOptions& options :
       {CompileOptions{}, {.target = "vulkan1.0"}, {.target = "vulkan1.2", .optimize = true}}) {
    const Pipeline pipeline =
        rig.pipeline(rig.program({object_block + joints_block, "object.row", joints_values},
                                 skinned, DrawnBy::ferry, options));
    const auto own = [](std::uint32_t i) { return joints_of(100 * i, 1 + i % 7); };
    const Picture picture = rig.batch(pipeline, [&](vk::Batch& batch) {
      for (std::uint32_t i = 0; i < 64; ++i) {
        if (i % 3 != 0) batch.set(own(i));
        if (i % 3 == 2) batch.set(numbered(i));
        i % 3 == 0   ? batch.draw(triangle, numbered(i), own(i))
        : i % 3 == 1 ? batch.draw(triangle, numbered(i))
                     : batch.draw(triangle);
      }
    });
    for (std::uint32_t i = 0; i < 64; ++i) EXPECT_EQ(picture.row(i, 4), shown(own(i))) << i;
    EXPECT_EQ(picture.counts().draw_calls, 1U) << picture.counts().advice();
  }
}

TEST(RuntimeArrays, OfOneTypeGoToTheBlocksThatAreNamed) {
  Rig rig;
  const Pipeline pipeline = rig.pipeline(rig.program(
      {object_block + "layout(set = 1, binding = 1) readonly buffer A { vec4 at[]; } now;"
                      "layout(set = 1, binding = 2) readonly buffer B { vec4 at[]; } before;",
       "object.row",
       {"now.at[now.at.length() - 1]", "before.at[before.at.length() - 1]"}},
      {skinned[0], per_draw<Joints>("now"), per_draw<Joints>("before")}));
  const auto now = [](std::uint32_t i) { return joints_of(100 * i, 1 + i % 7); };
  const auto before = [](std::uint32_t i) { return joints_of(100 * i + 50, 1 + i % 3); };
  const Picture picture = rig.batch(pipeline, [&](vk::Batch& batch) {
    for (std::uint32_t i = 0; i < 16; ++i) {
      batch.set("now", now(i));
      batch.set("before", before(i));
      batch.draw(triangle, numbered(i));
    }
  });
  for (std::uint32_t i = 0; i < 16; ++i)
    EXPECT_EQ(picture.row(i, 2), (Row{now(i).back(), before(i).back()})) << i;
  EXPECT_EQ(picture.counts().draw_calls, 1U) << picture.counts().advice();
}

TEST(RuntimeArrays, ReachBothSidesOfAReloadThatGrewTheLayout) {
  Rig rig;
  const auto probe_with = [](const std::string& members) {
    return Probe{
        object_block + joints_block + "layout(binding = 0) uniform C { " + members + " } camera;",
        "object.row + camera.first", joints_values};
  };
  const std::vector<ShaderCode> stages = stages_of(probe_with("int first;"));
  const vk::Layout layout = value_of(rig.context().layout(
      {.blocks = {skinned[0], skinned[1], per_frame("camera")}, .shaders = stages}));
  const Pipeline old = rig.pipeline(rig.context().program(layout, {DrawnBy::ferry, stages}));
  const Pipeline grown = rig.pipeline(
      rig.context().reload(old.program, stages_of(probe_with("int first; int more;"))));
  const vk::Material material = value_of(rig.context().material(layout, {}));
  const Picture picture = rig.batch(old, [&](vk::Batch& batch) {
    batch.set("camera.first", 0);
    for (std::uint32_t i = 0; i < 3; ++i) {
      old.use_in(batch);
      batch.set(joints_of(10 * i, 1 + i));
      if (i == 0) batch.set(material);
      batch.draw(triangle, numbered(2 * i));
      grown.use_in(batch);
      batch.draw(triangle, numbered(2 * i + 1));
    }
  });
  for (std::uint32_t i = 0; i < 6; ++i)
    EXPECT_EQ(picture.row(i, 4), shown(joints_of(i / 2 * 10, 1 + i / 2))) << i;
}

TEST(RuntimeArrays, ClampAnIndexToTheDrawsOwn) {
  Rig rig;
  const Pipeline pipeline = rig.pipeline(
      rig.program({object_block + joints_block,
                   "object.row",
                   {"joints[object.row + 2]", "joints[-1 - object.row]", "vec4(joints.length())"}},
                  skinned));
  const Picture picture = rig.batch(pipeline, [&](vk::Batch& batch) {
    for (std::uint32_t i = 0; i < 6; ++i)
      batch.draw(triangle, numbered(i), joints_of(10 * i, i % 3));
  });
  for (std::uint32_t i = 0; i < 6; ++i) {
    const Pixel last = i % 3 == 0 ? Pixel{} : shade(10 * i + i % 3 - 1);
    EXPECT_EQ(picture.row(i, 3), (Row{last, last, all(i % 3)})) << i;
  }
}

TEST(RuntimeArrays, MergeWithMembersBeforeThemAndNoOtherBlock) {
  Rig rig;
  const Pipeline pipeline = rig.pipeline(
      rig.program({R"(struct Bone { float weights[3]; };
          layout(set = 0, binding = 0) readonly buffer S { int row; vec4 tint; Bone bones[]; } skin;
          float sum(Bone bone) { return bone.weights[0] + bone.weights[1] + bone.weights[2]; })",
                   "skin.row",
                   {"skin.tint", "skin.tint", "vec4(skin.bones.length())",
                    "vec4(sum(skin.bones[1]))", "vec4(skin.bones[0].weights[skin.row + 2])"}},
                  {per_draw<Skin>("skin")}));
  std::vector<Skin> skins;
  for (std::uint32_t i = 0; i < 9; ++i) {
    const auto number = static_cast<float>(i);
    skins.push_back(
        {static_cast<int>(i), shade(i), std::vector(2 + i, Bone{{number, 1, 2 * number}})});
  }
  const Picture picture =
      rig.batch(pipeline, [&](vk::Batch& batch) { batch.draw_each(triangle, skins); });
  for (std::uint32_t i = 0; i < 9; ++i) {
    EXPECT_EQ(picture.row(i, 5), (Row{shade(i), shade(i), all(2 + i), all(3 * i + 1), all(2 * i)}))
        << i;
  }
  EXPECT_EQ(picture.counts().draw_calls, 1U);
}

TEST(RuntimeArrays, ThatAreEqualBreakNoRun) {
  Rig rig;
  const Pipeline pipeline =
      rig.pipeline(rig.program({object_block + joints_block, "object.row", joints_values},
                               {per_draw<Object>("object"), per_frame<Joints>(Slot{1, 1})}));
  EXPECT_EQ(pipeline.program.routes()[1].route, Route::uniform);
  // Each differs from the one before only in its last element, or only in its length.
  std::vector<std::vector<Pixel>> lights(4, joints_of(0, 5000));
  lights[1].back() = red;
  lights[2].resize(3);
  lights[3].resize(2);
  for (const bool is_argument : {false, true}) {
    const Picture picture = rig.batch(pipeline, [&](vk::Batch& batch) {
      for (std::uint32_t i = 0; i < 32; ++i) {
        if (!is_argument) batch.set(lights[i / 8]);
        is_argument ? batch.draw(triangle, numbered(i), lights[i / 8])
                    : batch.draw(triangle, numbered(i));
      }
    });
    for (std::uint32_t i = 0; i < 32; ++i) EXPECT_EQ(picture.row(i, 4), shown(lights[i / 8])) << i;
    EXPECT_EQ(picture.counts().draw_calls, 4U);
  }
}

TEST(RuntimeArrays, ThatAreRepackedOrFollowMembersAreComparedWhole) {
  using Normals = std::vector<std::array<float, 3>>;
  Rig rig;
  const Pipeline pipeline = rig.pipeline(rig.program(
      {object_block + R"(struct Bone { float weights[3]; };
          layout(set = 0, binding = 0) readonly buffer S { int row; vec4 tint; Bone bones[]; } skin;
          layout(set = 1, binding = 1) readonly buffer N { vec3 normals[]; };)",
       "object.row",
       {"skin.tint", "vec4(skin.bones[1].weights[2])", "vec4(normals[1].z)"}},
      {per_draw<Object>("object"), per_frame<Skin>("skin"), per_frame<Normals>(Slot{1, 1})}));
  const Picture picture = rig.batch(pipeline, [&](vk::Batch& batch) {
    for (std::uint32_t i = 0; i < 8; ++i) {
      batch.set(Skin{0, shade(i / 4), std::vector(2, Bone{{1, 2, 3}})});
      batch.set(Normals{{0, 0, 0}, {0, 0, i < 6 ? 5.0F : 7.0F}});
      batch.draw(triangle, numbered(i));
    }
  });
  for (std::uint32_t i = 0; i < 8; ++i)
    EXPECT_EQ(picture.row(i, 3), (Row{shade(i / 4), all(3), all(i < 6 ? 5 : 7)})) << i;
  EXPECT_EQ(picture.counts().draw_calls, 3U);
}

TEST(RuntimeArrays, ThatAShaderMayWriteAreBound) {
  Rig rig;
  const auto program = value_of(
      rig.program({object_block + "layout(set = 1, binding = 1) buffer J { vec4 joints[]; };",
                   "object.row", joints_values},
                  skinned));
  EXPECT_EQ(program.routes()[0].route, Route::batch);
  EXPECT_THAT(program.routes()[1].reason,
              HasSubstr("not batch: it is a storage block that is not readonly"));
}

TEST(RuntimeArrays, LeaveTheListsOfOtherProgramsInPlace) {
  Rig rig;
  const auto programs =
      value_of(rig.family({{object_block, "object.row", {"object.value"}},
                           {object_block + joints_block, "object.row", joints_values}},
                          skinned));
  auto table = value_of(rig.context().table<Object>(programs[0], "object"));
  vk::DrawList list = value_of(rig.context().draw_list(programs[0], table));
  for (std::uint32_t i = 0; i < 64; ++i)
    value_of(list.insert(triangle, value_of(table.insert(numbered(i)))));
  rig.shoot([&](Shot& shot) { shot.pass().upload(list); });
  const Picture rigid =
      rig.batch(rig.pipeline(programs[0]), [&](auto& batch) { batch.draw(list); });
  expect_numbered(rigid, 64);
  EXPECT_LT(rigid.counts().bytes_used, sizeof(Object));

  const std::vector<Pixel> joints = joints_of(0, 3);
  const Picture posed = rig.batch(rig.pipeline(programs[1]), [&](vk::Batch& batch) {
    batch.set(joints);
    batch.draw(list);
  });
  for (std::uint32_t i = 0; i < 64; ++i) EXPECT_EQ(posed.row(i, 4), shown(joints)) << i;
  EXPECT_EQ(posed.counts().draw_calls, 1U);
}

}  // namespace
}  // namespace ferry::test::arrays_test
