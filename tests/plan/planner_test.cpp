#include <ferry/plan/planner.hpp>

#include <gmock/gmock.h>

#include <algorithm>

#include "support/results.hpp"

namespace ferry::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Blocks of given sizes in the vertex stage, on a device with Vulkan's least limits.
class Planner : public testing::Test {
 protected:
  Slot declare(std::uint32_t bytes, ResourceKind kind = ResourceKind::uniform_block) {
    const auto binding = static_cast<std::uint32_t>(all.resources.size());
    const Slot slot = kind == ResourceKind::push_block ? push_slot : Slot{0, binding};
    all.resources.push_back({.kind = kind,
                             .slot = slot,
                             .names = {"block" + std::to_string(binding)},
                             .declared_in = mask_of(Stage::vertex),
                             .used_in = mask_of(Stage::vertex),
                             .block = ShaderType{.kind = ShaderType::Kind::structure,
                                                 .members = {{.offset = bytes - 4}}}});
    return slot;
  }

  RouteRequest& request(std::uint32_t bytes, Frequency frequency,
                        ResourceKind kind = ResourceKind::uniform_block) {
    requests.push_back({declare(bytes, kind), frequency});
    return requests.back();
  }

  RouteRequest& unbatchable(std::uint32_t bytes, ResourceKind kind = ResourceKind::uniform_block) {
    request(bytes, Frequency::per_draw, kind).batch_obstacle = "it reads gl_InstanceIndex";
    return requests.back();
  }

  [[nodiscard]] Result<std::vector<RouteChoice>> plan() const {
    return plan_routes(limits, all, requests);
  }

  [[nodiscard]] std::vector<std::string_view> routes() const {
    std::vector<std::string_view> names;
    for (const RouteChoice& choice : value_of(plan())) names.push_back(to_string(choice.route));
    return names;
  }

  Limits limits;
  Interface all;
  std::vector<RouteRequest> requests;
};

TEST_F(Planner, EachFrequencyHasItsRoute) {
  request(64, Frequency::per_frame);
  request(64, Frequency::per_material);
  request(64, Frequency::per_draw);
  request(4096, Frequency::per_draw);
  EXPECT_THAT(routes(), ElementsAre("uniform", "batch", "batch", "batch"));
}

TEST_F(Planner, AMaterialIsInATableOnlyBesideRecordsAndWithinTheStorageBuffers) {
  request(64, Frequency::per_material);
  EXPECT_THAT(value_of(plan())[0].reason, HasSubstr("not batch: no per-draw block"));
  request(64, Frequency::per_draw);
  declare(16, ResourceKind::storage_block);
  EXPECT_TRUE(value_of(plan())[0].in_table);
  EXPECT_FALSE(value_of(plan())[1].in_table);
  declare(16, ResourceKind::storage_block);
  EXPECT_THAT(routes(), ElementsAre("dynamic", "batch"));
  EXPECT_THAT(value_of(plan())[0].reason, HasSubstr("storage buffers"));
  // Asked for by name, it is then copied into each record.
  requests[0].route = Route::batch;
  EXPECT_THAT(routes(), ElementsAre("batch", "batch"));
  EXPECT_FALSE(value_of(plan())[0].in_table);
}

TEST_F(Planner, OnlyOneBlockThatFitsIsPushedAndTheReasonsSayWhy) {
  unbatchable(132);
  unbatchable(128);
  unbatchable(16);
  EXPECT_THAT(routes(), ElementsAre("dynamic", "push", "dynamic"));
  const auto choices = value_of(plan());
  EXPECT_THAT(choices[0].reason, HasSubstr("not batch: it reads gl_InstanceIndex"));
  EXPECT_THAT(choices[0].reason, HasSubstr("132 bytes exceed the device's 128"));
  EXPECT_THAT(choices[2].reason, HasSubstr("belong to uniform block 'block1'"));
}

TEST_F(Planner, DynamicBuffersRunOutAndGoToWhatChangesMost) {
  limits.uniform.max_dynamic = 2;
  limits.storage.max_dynamic = 1;
  request(16, Frequency::per_material);
  request(16, Frequency::per_material);
  unbatchable(256);
  request(16, Frequency::per_material, ResourceKind::storage_block);
  request(16, Frequency::per_material, ResourceKind::storage_block);
  EXPECT_THAT(routes(), ElementsAre("dynamic", "uniform", "dynamic", "dynamic", "uniform"));

  std::ranges::reverse(requests);
  EXPECT_THAT(routes(), ElementsAre("uniform", "dynamic", "dynamic", "uniform", "dynamic"));
}

TEST_F(Planner, AForcedRouteIsServedFirstOrIsAnError) {
  unbatchable(16);
  request(16, Frequency::per_frame).route = Route::push;
  EXPECT_THAT(routes(), ElementsAre("dynamic", "push"));

  requests[0].route = Route::batch;
  expect_error(plan(), ErrorCode::route_unavailable, {"batch", "'block0'", "gl_InstanceIndex"});
}

TEST_F(Planner, RecordsNeedAFreeStorageBuffer) {
  request(64, Frequency::per_draw);
  for (int i = 0; i < 3; ++i) declare(16, ResourceKind::storage_block);
  EXPECT_THAT(routes(), ElementsAre("batch"));
  declare(16, ResourceKind::storage_block);
  EXPECT_THAT(routes(), ElementsAre("push"));
}

TEST_F(Planner, TheShadersOwnPushBlockKeepsThePushConstants) {
  unbatchable(16);
  request(16, Frequency::per_frame, ResourceKind::push_block);
  EXPECT_THAT(routes(), ElementsAre("dynamic", "push"));
}

TEST_F(Planner, ABlockThatNothingCanHoldIsAnError) {
  request(16388, Frequency::per_frame);
  expect_error(plan(), ErrorCode::limit_exceeded, {"'block0'", "16388", "16384"});
  requests[0].slot = {3, 3};
  expect_error(plan(), ErrorCode::not_found, {"set 3"});
}

TEST(RouteNames, ParseBack) {
  for (const Route route :
       {Route::automatic, Route::uniform, Route::dynamic, Route::push, Route::batch}) {
    EXPECT_EQ(parse_route(to_string(route)), route);
  }
  EXPECT_EQ(parse_route("fastest"), std::nullopt);
}

}  // namespace
}  // namespace ferry::test
