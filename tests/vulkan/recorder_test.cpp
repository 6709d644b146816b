// Dynamic state, blocks that a shader writes, and the lengths of runtime arrays, on a real device.
#include "gpu/pipeline.hpp"
#include "vulkan/rig.hpp"

namespace ferry::test::recorder_test {
namespace {

struct Object {
  std::int32_t row;
};
FERRY_FIELDS(Object, row);

struct Job {
  std::uint32_t next;
};
FERRY_FIELDS(Job, next);

const std::string object_block = "layout(set = 1, binding = 0) uniform O { int row; } object;";

Pixel all(std::uint32_t number) {
  const auto value = static_cast<float>(number);
  return {value, value, value, value};
}

Pipeline with_dynamic_state(const Rig& rig, const vk::Program& program) {
  gpu::PipelineOptions options;
  options.create = [&](VkGraphicsPipelineCreateInfo info) {
    const std::array states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR,
                            VK_DYNAMIC_STATE_DEPTH_BIAS, VK_DYNAMIC_STATE_STENCIL_REFERENCE,
                            VK_DYNAMIC_STATE_CULL_MODE};
    VkPipelineDynamicStateCreateInfo dynamic = *info.pDynamicState;
    dynamic.dynamicStateCount = states.size();
    dynamic.pDynamicStates = states.data();
    info.pDynamicState = &dynamic;
    return value_of(program.create_graphics_pipeline(info));
  };
  return {program, gpu::make_pipeline(rig.device(), rig.target(), options)};
}

class DynamicState : public testing::Test {
 protected:
  void SetUp() override {
    const Picture trial = rig.frame([](auto& pass, auto) { pass.cull_mode(VK_CULL_MODE_NONE); });
    if (!trial.finished) GTEST_SKIP() << trial.finished.error().message;
  }

  Rig rig;
};

TEST_F(DynamicState, KeepsItsPlaceInABatch) {
  const auto program = value_of(
      rig.program({object_block, "object.row", {"vec4(1)", "vec4(1)", "vec4(1)", "vec4(1)"}},
                  {per_draw<Object>("object", Route::batch)}));
  const Pipeline dynamic = with_dynamic_state(rig, program);
  const Pipeline fixed = rig.pipeline(program);
  const auto width_of = [](std::uint32_t row) { return 1 + row / 4; };
  const auto is_culled = [](std::uint32_t row) { return row >= 6 && row < 14; };
  constexpr std::uint32_t row_of_fixed = 9;

  const Picture picture = rig.batch(dynamic, [&](vk::Batch& batch) {
    for (std::uint32_t row = 0; row < 16; ++row) {
      (row == row_of_fixed ? fixed : dynamic).use_in(batch);
      batch.viewport({0, 0, static_cast<float>(width_of(row)), Picture::height, 0, 1});
      if (row != row_of_fixed) {
        batch.cull_mode(is_culled(row) ? VK_CULL_MODE_FRONT_AND_BACK : VK_CULL_MODE_NONE);
        batch.depth_bias(1, 0, 1);
        batch.stencil_reference(1, 2);
      }
      batch.draw(triangle, Object{static_cast<std::int32_t>(row)});
    }
  });
  EXPECT_EQ(picture.counts().draw_calls, 8U);
  for (std::uint32_t row = 0; row < 16; ++row) {
    Row expected(4, undrawn);
    if (!is_culled(row) || row == row_of_fixed)
      std::fill_n(expected.begin(), width_of(row), all(1));
    EXPECT_EQ(picture.row(row, 4), expected) << "row " << row;
  }
}

TEST_F(DynamicState, LeavesAPipelineWithoutItAloneInAnyOrder) {
  const auto program = value_of(
      rig.program({object_block, "object.row", {"vec4(1)"}}, {per_draw<Object>("object")}));
  const Pipeline dynamic = with_dynamic_state(rig, program);
  const Pipeline fixed = rig.pipeline(program);
  const Picture picture = rig.frame([&](vk::Recorder& pass, auto) {
    pass.batch(Order::any, [&](vk::Batch& batch) {
      for (std::int32_t row = 0; row < 8; row += 2) {
        dynamic.use_in(batch);
        batch.cull_mode(row % 4 == 0 ? VK_CULL_MODE_NONE : VK_CULL_MODE_FRONT_AND_BACK);
        batch.depth_bias(1, 0, 1);
        batch.stencil_reference(1);
        batch.draw(triangle, Object{row});
        fixed.use_in(batch);
        batch.draw(triangle, Object{row + 1});
      }
    });
  });
  for (std::uint32_t row = 0; row < 8; ++row)
    EXPECT_EQ(picture.row(row, 1), Row{row % 4 == 2 ? undrawn : all(1)}) << "row " << row;
}

TEST_F(DynamicState, OfAPipelineThatNeverDrawsLeavesTheOthersAloneInAnyOrder) {
  const auto program = value_of(
      rig.program({object_block, "object.row", {"vec4(1)"}}, {per_draw<Object>("object")}));
  const Pipeline dynamic = with_dynamic_state(rig, program);
  const Pipeline fixed = rig.pipeline(program);
  const Pipeline kernel = rig.pipeline(
      rig.kernel({object_block, "object.row", {"vec4(1)"}}, {per_draw<Object>("object")}));
  const Picture picture = rig.frame([&](vk::Recorder& pass, auto) {
    pass.batch(Order::any, [&](vk::Batch& batch) {
      for (std::int32_t row = 0; row < 8; ++row) {
        batch.cull_mode(row % 2 == 0 ? VK_CULL_MODE_NONE : VK_CULL_MODE_FRONT_AND_BACK);
        dynamic.use_in(batch);
        if (row == 6) kernel.use_in(batch);
        if (row == 6) batch.flush();
        fixed.use_in(batch);
        batch.draw(triangle, Object{row});
        if (row == 3) batch.flush();
      }
    });
  });
  for (std::uint32_t row = 0; row < 8; ++row) EXPECT_EQ(picture.row(row, 1), Row{all(1)}) << row;
}

TEST(Overwritten, BlocksStartFromTheirValueInEachDispatch) {
  const Probe probe{object_block + "layout(binding = 0) buffer J { uint next; } job;" +
                        "layout(binding = 1) buffer L { uint ids[]; } list;",
                    "object.row",
                    {"vec4(atomicAdd(job.next, 9))", "vec4(atomicAdd(list.ids[1], 9))"}};
  for (const auto declare : {per_draw<Job>, per_material<Job>, per_frame<Job>}) {
    Rig rig;
    const Pipeline kernel = rig.pipeline(
        rig.kernel(probe, {declare("job", Route::automatic), per_draw<Object>("object"),
                           per_frame<std::vector<std::uint32_t>>("list")}));
    const auto material = value_of(rig.context().material(kernel.program, {}, Job{2}));
    auto table = value_of(rig.context().table<Job>(kernel.program, "job"));
    const RowHandle handle = value_of(table.insert({3}));
    const auto pictures = rig.frames(2, [&](Shot& shot, std::uint32_t) {
      vk::Recorder& pass = shot.pass();
      pass.upload(table);
      kernel.use_in(pass);
      pass.bind("canvas", shot.canvas());
      pass.set(Job{0});
      pass.set(std::vector<std::uint32_t>{6, 7});
      for (std::int32_t row = 0; row < 8; ++row) {
        if (row / 2 == 0) pass.dispatch({}, Object{row});
        if (row / 2 == 1) pass.dispatch({}, Object{row}, Job{1});
        if (row / 2 == 2) pass.dispatch({}, Object{row}, material);
        if (row / 2 == 3) pass.dispatch({}, Object{row}, table[handle]);
        gpu::full_barrier(shot.cmd());
      }
    });
    for (const Picture& picture : pictures) {
      for (std::uint32_t row = 0; row < 8; ++row)
        EXPECT_EQ(picture.row(row, 2), (Row{all(row / 2), all(7)})) << "row " << row;
    }
  }
}

template <std::size_t Words>
void expect_true_lengths() {
  using Element = std::array<std::uint32_t, Words>;
  const std::string array = " { uint items[][" + std::to_string(Words) + "]; } ";
  Rig rig;
  const Pipeline kernel = rig.pipeline(
      rig.kernel({object_block + "layout(binding = 0) readonly buffer V" + array + "value;" +
                      "layout(binding = 1) readonly buffer T" + array + "table;",
                  "object.row",
                  {"vec4(value.items.length())", "vec4(table.items.length())"}},
                 {per_draw<std::vector<Element>>("value"), per_draw<Object>("object")}));
  for (const std::uint32_t count : {3U, 0U, 1U}) {
    auto table = value_of(rig.context().table<Element>(kernel.program, "table"));
    while (table.size() < count) value_of(table.insert({}));
    Shot shot(rig);
    shot.pass().upload(table);
    kernel.use_in(shot.pass());
    shot.pass().bind("canvas", shot.canvas());
    shot.pass().bind("table", table);
    shot.pass().dispatch({}, Object{0}, std::vector<Element>(count));
    shot.finish();
    shot.submit();
    const Picture picture = shot.wait().front();
    // RADV rounds a descriptor's range up to 4 bytes, which would hold one such element.
    if (!picture.finished && count == 0 && Words == 1) {
      expect_error(picture.finished, ErrorCode::invalid_argument, {"is empty"});
    } else {
      value_of(picture.finished);
      EXPECT_EQ(picture.row(0, 2), Row(2, all(count))) << Words << " words";
    }
  }
}

TEST(RuntimeArrays, HaveTheirTrueLengthOrAreRefusedAsEmpty) {
  expect_true_lengths<1>();
  expect_true_lengths<3>();
  expect_true_lengths<4>();
}

}  // namespace
}  // namespace ferry::test::recorder_test
