// The dynamic state that a recorder keeps in order with a batch's draws.
#include <gmock/gmock.h>

#include "strict/rig.hpp"

namespace ferry::test::state_test {
namespace {

/// Every number of the viewport, the depth bias, the stencil reference and the cull mode.
using Numbers = std::array<float, 12>;

void give(vk::Commands& pass, const Numbers& n) {
  const auto whole = [&](std::size_t i) { return static_cast<std::uint32_t>(n[i]); };
  pass.viewport({n[0], n[1], n[2], n[3], n[4], n[5]});
  pass.depth_bias(n[6], n[7], n[8]);
  pass.stencil_reference(whole(9), whole(10));
  pass.cull_mode(whole(11));
}

std::vector<Numbers> numbers_in(const Outcome& seen) {
  std::vector<Numbers> all;
  for (const fake::Draw& draw : seen.draws) {
    const auto& [area, bias, stencil, cull] = draw.raster;
    all.push_back({area.x, area.y, area.width, area.height, area.minDepth, area.maxDepth, bias[0],
                   bias[1], bias[2], static_cast<float>(stencil[0]), static_cast<float>(stencil[1]),
                   static_cast<float>(cull)});
  }
  return all;
}

constexpr Numbers start{3, 4, 5, 6, 0, 0, 7, 8, 9, 10, 11, 1};

TEST(DynamicState, EndsARunAtEachChangeAndAtNoRepeat) {
  fake::Config extended;
  extended.extensions.emplace_back(VK_EXT_EXTENDED_DYNAMIC_STATE_EXTENSION_NAME);
  for (const fake::Config& device : {vulkan_1_3_device(), extended}) {
    Rig rig(device);
    const Pipeline pipeline = rig.object_program(Route::batch);
    std::vector<Numbers> given(3, start);
    for (std::size_t changed = 0; changed < start.size(); ++changed) {
      Numbers next = given.back();
      ++next[changed];
      given.insert(given.end(), 3, next);
    }
    const Outcome seen = rig.frame([&](vk::Recorder& pass) {
      pass.batch([&](vk::Batch& batch) {
        for (std::uint32_t id = 0; id < given.size(); ++id) {
          pipeline.use(batch);
          give(batch, given[id]);
          batch.draw(triangle, Object{id});
        }
      });
    });
    EXPECT_EQ(numbers_in(seen), given);
    EXPECT_EQ(ids_in(seen, "object"), sequence(0, 39));
    EXPECT_EQ(seen.result->draw_calls, 13U);
    EXPECT_EQ(rig.driver.calls("vkCmdSetViewport"), 1U + 6);
    EXPECT_EQ(rig.driver.calls("vkCmdSetDepthBias"), 1U + 3);
  }
}

TEST(DynamicState, IsRecordedAgainAfterAnotherPipelineOrTheHostsCommands) {
  Rig rig(vulkan_1_3_device());
  const Pipeline dynamic = rig.object_program(Route::batch);
  const vk::Program& program = dynamic.program;
  const Pipeline fixed{program, rig.driver.create_pipeline(
                                    {program.layout(), {program.spirv(Stage::vertex)}, true})};
  VkCommandBuffer commands = rig.driver.begin();
  vk::Recorder pass = rig.begin_frame().record(commands);
  const auto draw = [&] {
    dynamic.use(pass);
    give(pass, start);
    pass.draw(triangle, Object{1});
  };
  const auto intrude = [&] { FERRY_FAKE(rig.driver, vkCmdSetDepthBias)(commands, 0, 0, 0); };
  pass.batch([&](vk::Batch& batch) {
    draw();
    fixed.use(batch);
    batch.draw(triangle, Object{1});
    draw();
    batch.flush();
    intrude();
    draw();
  });
  for (int i = 0; i < 2; ++i) {
    intrude();
    draw();
  }
  EXPECT_THAT(numbers_in(rig.submit(pass, commands)),
              testing::ElementsAre(start, Numbers{}, start, start, start, start));
}

TEST(DynamicState, ACullModeIsRefusedOnADeviceThatHasNone) {
  Rig rig;
  const Pipeline pipeline = rig.object_program(Route::batch);
  const Outcome seen = rig.record(rig.begin_frame(), [&](vk::Recorder& pass) {
    draw_objects(pass, pipeline, {1});
    pass.cull_mode(VK_CULL_MODE_BACK_BIT);
    draw_objects(pass, pipeline, {2});
  });
  expect_error(seen.result, ErrorCode::unsupported, {"cull_mode()", "Vulkan 1.3"});
  EXPECT_EQ(ids_in(seen, "object"), Ids{1});
}

}  // namespace
}  // namespace ferry::test::state_test
