// The plans that follow from a device's limits and from route rules, and what the log says of them.
#include <gmock/gmock.h>

#include <cstdlib>

#include "strict/rig.hpp"

namespace ferry::test::plans_test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using enum ErrorCode;

/// Gives each of `count` blocks, in both stages and in sets 0 to 2, a value, and checks a draw.
std::vector<Route> plan_and_draw(const fake::Config& config, std::uint32_t count,
                                 std::uint32_t size, const std::vector<Frequency>& frequencies) {
  Shaders shaders;
  std::vector<BlockDeclaration> blocks;
  for (std::uint32_t i = 0; i < count; ++i) {
    const auto set = static_cast<std::uint32_t>(i % frequencies.size());
    blocks.push_back(per_draw<Object>("block" + std::to_string(i)));
    blocks.back().frequency = frequencies[set];
    shaders.vertex.push_back(uniform_block(blocks.back().name, {set, i}, size));
  }
  shaders.fragment = shaders.vertex;
  Rig rig(config);
  const Pipeline pipeline = rig.program(shaders, blocks);
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    pipeline.use(pass);
    for (std::uint32_t i = 0; i < count; ++i) pass.set(blocks[i].name, Object{i});
    pass.draw(triangle);
  });
  for (std::uint32_t i = 0; i < count; ++i) EXPECT_EQ(id_in(seen.draws.at(0), blocks[i].name), i);
  return pipeline.routes();
}

TEST(Planner, FindsARouteForEachOfManyBlocksAtTheMinimumLimits) {
  using enum Frequency;
  for (const fake::Config& config : {plain_device(), fake::Config{}, vulkan_1_3_device()}) {
    for (const Frequency frequency : {per_frame, per_material, per_draw})
      plan_and_draw(config, 24, 96, {frequency});
    plan_and_draw(config, 36, 96, {per_frame, per_material, per_draw});
  }
}

TEST(Planner, StopsInliningAtEachLimit) {
  const auto inlined = [](fake::InlineBlockLimits limits,
                          std::uint32_t instance = VK_API_VERSION_1_3) {
    const fake::Config config{
        .api_version = VK_API_VERSION_1_3, .instance_version = instance, .inline_limits = limits};
    const std::vector routes = plan_and_draw(config, 7, 96, {Frequency::per_material});
    return std::count(routes.begin(), routes.end(), Route::inline_block);
  };
  EXPECT_EQ(inlined({}), 2);
  EXPECT_EQ(inlined({.total_bytes = 300}), 3);
  EXPECT_EQ(inlined({.total_bytes = 300}, VK_API_VERSION_1_1), 2) << "it can't ask";
  EXPECT_EQ(inlined({.per_stage = 5, .per_layout = 9, .total_bytes = 999}), 5);
  EXPECT_EQ(inlined({.per_stage = 9, .per_layout = 6, .total_bytes = 999}), 6);
}

// The driver checks the pipeline layout of each program that is made.
TEST(Planner, CountsTheHostsSetsAgainstTheBudgetsOfEachRoute) {
  const auto expect_spent = [](Route route,
                               const std::vector<VkDescriptorSetLayoutBinding>& bindings,
                               const VkDescriptorSetLayoutCreateInfo& info = {}) {
    SCOPED_TRACE(route);
    Rig rig(vulkan_1_3_device());
    const Shaders shaders{{uniform_block("object", object_slot)}};
    const vk::FamilyOptions options{.host_sets = {{0, rig.host_layout(bindings, info)}}};
    expect_error(rig.try_program(shaders, {per_draw<Object>("object", route)}, options),
                 route_unavailable, {"'object'"});
    for (const auto declare : {per_frame<Object>, per_material<Object>, per_draw<Object>}) {
      const Pipeline pipeline =
          rig.program(shaders, {declare("object", Route::automatic)}, options);
      EXPECT_NE(pipeline.routes()[0], route);
      rig.object_frame(pipeline, {1, 2});
    }
  };
  const auto tiny = [](std::uint32_t binding) {
    return VkDescriptorSetLayoutBinding{binding, VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK, 4,
                                        vertex_stage};
  };
  expect_spent(Route::dynamic,
               {{0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, 8, VK_SHADER_STAGE_FRAGMENT_BIT}});
  expect_spent(Route::uniform, {{0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 12, vertex_stage}});
  expect_spent(Route::batch, {{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 4, vertex_stage}});
  expect_spent(Route::inline_block,
               {{0, VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK, 180, vertex_stage}});
  expect_spent(Route::inline_block, {tiny(0), tiny(1), tiny(2), tiny(3)});
  expect_spent(Route::push_descriptor, {{0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, vertex_stage}},
               {.flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR});
}

std::vector<Route> routes_under(const std::optional<std::string>& rules) {
  Rig rig({}, {.route_rules = rules});
  return rig.material_program(Route::automatic).routes();
}

TEST(RouteRules, ForceAndForbidRoutesWithoutARebuild) {
  using enum Route;
  EXPECT_THAT(routes_under(""), ElementsAre(batch, batch));
  EXPECT_THAT(routes_under("object=push"), ElementsAre(inline_block, push));
  EXPECT_THAT(routes_under("-batch,-inline"), ElementsAre(dynamic, push));
  EXPECT_THAT(routes_under("object=push-descriptor, per_material=uniform"),
              ElementsAre(uniform, push_descriptor));

  Rig rig({}, {.route_rules = "object=push"});
  rig.object_frame(rig.object_program(dynamic), {1, 2});
  EXPECT_EQ(rig.driver.calls("vkCmdPushConstants"), 2U) << "a rule outranks the code";
  expect_error(
      rig.try_program({{uniform_block("object", object_slot, 132)}}, {per_draw<Object>("object")}),
      route_unavailable, {"132"});
  expect_error(vk::Context::adopt(device_info(rig.driver), {.route_rules = "object=pull"}),
               invalid_argument, {"object=pull"});
}

#ifndef _WIN32
TEST(RouteRules, ComeFromTheEnvironmentUnlessTheOptionsHaveSome) {
  const fake::Driver driver;
  setenv("FERRY_ROUTES", "material=uniform", 1);
  EXPECT_THAT(routes_under(std::nullopt), ElementsAre(Route::uniform, Route::batch));
  EXPECT_THAT(routes_under("-batch"), ElementsAre(Route::inline_block, Route::push));
  setenv("FERRY_ROUTES", "fast", 1);
  expect_error(vk::Context::adopt(device_info(driver)), invalid_argument,
               {"FERRY_ROUTES", "'fast'"});
  unsetenv("FERRY_ROUTES");
}
#endif

TEST(Log, IsToldTheLimitsAndEachPlan) {
  std::string log;
  fake::Config config{.inline_limits = {.block_bytes = 444}};
  config.limits.maxUniformBufferRange = 22222;
  Rig rig(config, {.log = [&](std::string_view line) { log.append(line).append("\n"); }});
  EXPECT_THAT(log, testing::AllOf(HasSubstr("Fake GPU"), HasSubstr("22222"), HasSubstr("444")));
  log.clear();
  const Pipeline pipeline = rig.program({{uniform_block("object", object_slot)}},
                                        {per_draw<Object>("object")}, {.name = "sky"});
  EXPECT_THAT(log, testing::AllOf(HasSubstr("sky"), HasSubstr("object"), HasSubstr("batch"),
                                  HasSubstr(pipeline.program.routes()[0].reason)));
}

}  // namespace
}  // namespace ferry::test::plans_test
