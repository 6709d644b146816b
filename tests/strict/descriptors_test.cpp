// What goes into descriptor sets, when they are bound, and the pools that they come from.
#include <gmock/gmock.h>

#include <algorithm>

#include "strict/rig.hpp"

namespace ferry::test::descriptors_test {
namespace {

using testing::ElementsAre;

constexpr Slot map_slot{1, 1};

std::ptrdiff_t binds_of_set(const Outcome& seen, std::uint32_t set) {
  return std::count_if(seen.commands.begin(), seen.commands.end(), [&](const fake::Command& bind) {
    return bind.name == "vkCmdBindDescriptorSets" && bind.first_set <= set &&
           set < bind.first_set + bind.count;
  });
}

/// A frame in which each draw has another texture than the last, and so needs a set of its own.
class TexturedScene {
 public:
  TexturedScene(Rig& rig, Route route)
      : rig_(rig),
        pipeline_(rig.program(
            {{uniform_block("object", object_slot)}, {sampled_texture("map", map_slot)}},
            {per_draw<Object>("object", route)})) {}

  /// Each draw has its own texture, since a frame's equal sets are written only once.
  void draw(std::uint32_t count) {
    while (textures_.size() < count) textures_.push_back(rig_.texture());
    const Outcome seen = rig_.frame([&](vk::Recorder& pass) {
      pipeline_.use(pass);
      for (std::uint32_t id = 0; id < count; ++id) {
        pass.bind("map", textures_[id]);
        pass.draw(triangle, Object{id});
      }
    });
    ASSERT_EQ(ids_in(seen, "object"), sequence(0, count));
    for (std::uint32_t id = 0; id < count; ++id) {
      ASSERT_EQ(seen.draws[id].descriptors.at({map_slot, 0}).object,
                rig_.driver.id_of(textures_[id].view));
    }
  }

 private:
  Rig& rig_;
  Pipeline pipeline_;
  std::vector<vk::Texture> textures_;
};

using Descriptors = testing::TestWithParam<Route>;
INSTANTIATE_TEST_SUITE_P(Each, Descriptors, testing::ValuesIn(every_route), route_name);

TEST(DynamicBindings, OfBothKindsShareOneSet) {
  fake::Config config;
  config.limits.minUniformBufferOffsetAlignment = 64;
  Rig rig(config, pages_of(1024));
  const Pipeline pipeline = rig.program(
      {{storage_block("d", {0, 7}), uniform_block("a", {0, 4}), uniform_block("plain", {0, 3})},
       {storage_block("b", {0, 1}), uniform_block("c", {0, 2}), id_list("list", {0, 5})}},
      {per_draw<Object>("d", Route::dynamic), per_material<Object>("a", Route::dynamic),
       per_material<Object>("b", Route::dynamic), per_material<Object>("c", Route::dynamic),
       per_material<Ids>("list", Route::dynamic), per_frame<Camera>("plain")});
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    pipeline.use(pass);
    pass.set(Camera{9});
    for (std::uint32_t i = 0; i < 30; ++i) {
      pass.set("a", Object{100 + i / 2});
      pass.set("b", Object{200 + i / 3});
      pass.set("c", Object{300 + i / 5});
      if (i % 7 == 0) pass.set(sequence(i, i / 7));
      pass.draw(triangle, Object{400 + i});
    }
  });

  ASSERT_EQ(ids_in(seen, "d"), sequence(400, 30));
  EXPECT_EQ(seen.commands.at(1).dynamic_offsets.size(), 5U);
  for (std::uint32_t i = 0; i < 30; ++i) {
    const fake::Draw& draw = seen.draws[i];
    EXPECT_THAT((Ids{id_in(draw, "a"), id_in(draw, "b"), id_in(draw, "c"), id_in(draw, "plain")}),
                ElementsAre(100 + i / 2, 200 + i / 3, 300 + i / 5, 9));
    EXPECT_EQ(words_in(draw, "list"), sequence(i / 7 * 7, i / 7));
  }
}

TEST(DynamicBindings, PastTheDeviceLimitBecomePlainOnes) {
  Shaders shaders;
  std::vector<BlockDeclaration> blocks;
  const auto name = [](std::uint32_t i) { return "block" + std::to_string(i); };
  for (std::uint32_t i = 0; i < 12; ++i) {
    shaders.vertex.push_back(uniform_block(name(i), {0, i}));
    blocks.push_back(per_material<Object>(name(i)));
  }
  Rig rig(plain_device());
  const Pipeline pipeline = rig.program(shaders, blocks);
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    pipeline.use(pass);
    for (std::uint32_t i = 0; i < 12; ++i) pass.set(name(i), Object{i});
    pass.draw(triangle);
  });
  EXPECT_EQ(seen.commands.at(1).dynamic_offsets.size(), 8U);
  for (std::uint32_t i = 0; i < 12; ++i) EXPECT_EQ(id_in(seen.draws.at(0), name(i)), i);
}

TEST(HostObjects, OfEveryKindArrive) {
  Rig rig;
  const Pipeline pipeline = rig.program(
      {{uniform_block("block", {0, 0}, 8)},
       {{{0, 1}, "uniform texture2D maps[2]"},
        {{0, 2}, "uniform sampler how", "texture(sampler2D(maps[1], how), vec2(0)).x"},
        {{0, 3}, "layout(r32f) uniform readonly image2D image", "imageLoad(image, ivec2(0)).x"},
        {{0, 4}, "uniform samplerBuffer texels", "texelFetch(texels, 0).x"}}},
      {});
  std::vector<Camera> cameras(10000, Camera{1});  // more than a uniform range
  cameras[256 / sizeof(Camera)] = Camera{2};
  VkBuffer buffer = rig.driver.create_buffer(std::as_bytes(std::span(cameras)));
  const std::array textures{rig.texture(), rig.texture(), rig.texture()};
  VkBufferView texels = rig.driver.create_buffer_view();
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    pipeline.use(pass);
    pass.bind("block", vk::Buffer{buffer, 256});
    pass.bind("maps", textures[1], 1);
    pass.bind("maps", textures[0], 0);
    pass.bind("how", vk::Sampler{textures[0].sampler});
    pass.bind(Slot{0, 3}, textures[2]);
    pass.bind("texels", vk::TexelBuffer{texels});
    pass.draw(triangle);
  });

  const auto& bound = seen.draws.at(0).descriptors;
  EXPECT_EQ(id_in(seen.draws[0], "block"), 2U);
  EXPECT_EQ(bound.at({{0, 1}, 0}).object, rig.driver.id_of(textures[0].view));
  EXPECT_EQ(bound.at({{0, 1}, 1}).object, rig.driver.id_of(textures[1].view));
  EXPECT_EQ(bound.at({{0, 1}, 1}).layout, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
  EXPECT_EQ(bound.at({{0, 2}, 0}).sampler, rig.driver.id_of(textures[0].sampler));
  EXPECT_EQ(bound.at({{0, 3}, 0}).object, rig.driver.id_of(textures[2].view));
  EXPECT_EQ(bound.at({{0, 4}, 0}).object, rig.driver.id_of(texels));
}

TEST_P(Descriptors, AFamilyBindsItsSharedSetsOnce) {
  const std::vector vertex{uniform_block("camera", {0, 0}, 8),
                           uniform_block("object", object_slot)};
  Rig rig;
  const std::vector<Pipeline> family =
      rig.family({{vertex, {uniform_block("material", {2, 0})}}, {vertex}},
                 {per_frame<Camera>("camera"), per_material<Surface>("material"),
                  per_draw<Object>("object", GetParam())});
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    family[1].use(pass);
    pass.set(Camera{1});
    pass.set(Surface{2});
    for (std::uint32_t id = 0; id < 6; ++id) {
      family[id % 2].use(pass);
      pass.draw(triangle, Object{id});
    }
  });
  EXPECT_EQ(ids_in(seen, "object"), sequence(0, 6));
  EXPECT_EQ(ids_in(seen, "camera"), Ids(6, 1));
  EXPECT_EQ(id_in(seen.draws.at(4), "material"), 2U);
  EXPECT_EQ(binds_of_set(seen, 0), 1);
  EXPECT_EQ(binds_of_set(seen, 2), GetParam() == Route::batch ? 0 : 1);  // it is in a table then
  EXPECT_EQ(seen.result->set_binds, rig.driver.calls("vkCmdBindDescriptorSets") +
                                        rig.driver.calls("vkCmdPushDescriptorSetKHR"));
  EXPECT_EQ(seen.result->set_writes, rig.set_writes());
}

TEST(FirstDraw, BindsNeighbouringSetsInOneCommand) {
  for (const auto& [material_set, commands] : {std::pair{2U, 1U}, {3U, 2U}}) {
    Rig rig;
    const Pipeline pipeline(
        rig.program({{uniform_block("camera", {0, 0}, 8), uniform_block("object", object_slot)},
                     {uniform_block("material", {material_set, 0})}},
                    {per_frame<Camera>("camera", Route::dynamic),
                     per_material<Surface>("material", Route::dynamic),
                     per_draw<Object>("object", Route::batch)}));
    const Outcome seen = rig.frame([&](vk::Recorder& pass) {
      pipeline.use(pass);
      pass.set(Camera{1});
      pass.draw(triangle, Surface{2}, Object{3});
    });
    EXPECT_EQ(ids_in(seen, "camera"), Ids{1});
    EXPECT_EQ(ids_in(seen, "material"), Ids{2});
    EXPECT_EQ(ids_in(seen, "object"), Ids{3});
    EXPECT_EQ(rig.driver.calls("vkCmdBindDescriptorSets"), commands);
    EXPECT_EQ(seen.result->set_binds, commands);
  }
}

using PooledSets = testing::TestWithParam<Route>;
INSTANTIATE_TEST_SUITE_P(Each, PooledSets,
                         testing::Values(Route::uniform, Route::dynamic, Route::push, Route::batch,
                                         Route::inline_block),
                         route_name);

TEST_P(PooledSets, PoolsAreNeverUsedPastTheirSizes) {
  for (const fake::Pools pools : {fake::Pools::unforgiving, fake::Pools::bottomless}) {
    Rig rig({.pools = pools});
    TexturedScene(rig, GetParam()).draw(1000);
    EXPECT_LE(rig.context().statistics().descriptor_pools, 7U);
  }
}

TEST_P(PooledSets, PoolsOfTexturedSetsRecycleAndShrink) {
  Rig rig({}, {.memory = {.idle_frames = 5}});
  TexturedScene scene(rig, GetParam());
  for (int i = 0; i < 3; ++i) scene.draw(10);
  const std::uint64_t calm = rig.context().statistics().descriptor_pools;
  for (int i = 0; i < 20; ++i) scene.draw(10);
  EXPECT_EQ(rig.driver.calls("vkCreateDescriptorPool"), calm);

  scene.draw(1000);
  EXPECT_GT(rig.context().statistics().descriptor_pools, calm);
  for (int i = 0; i < 12; ++i) scene.draw(10);
  EXPECT_EQ(rig.context().statistics().descriptor_pools, calm);
}

TEST_P(PooledSets, APoolThatSaysItIsFullIsPassedOver) {
  for (const VkResult full : {VK_ERROR_OUT_OF_POOL_MEMORY, VK_ERROR_FRAGMENTED_POOL}) {
    Rig rig;
    TexturedScene scene(rig, GetParam());
    for (std::uint64_t frame = 0; frame < 30; ++frame) {
      rig.driver.fail({.function = "vkAllocateDescriptorSets", .after = frame % 4, .result = full});
      scene.draw(20);
    }
    EXPECT_EQ(rig.driver.failed_calls().size(), 30U);
    EXPECT_LE(rig.context().statistics().descriptor_pools, 9U) << "3 for each frame in flight";
  }
}

TEST(PushDescriptors, NeedNoPoolAndSuitPerDrawDataBesideTextures) {
  Rig rig({}, {.route_rules = "-batch,-push"});
  TexturedScene(rig, Route::automatic).draw(100);
  EXPECT_EQ(rig.driver.calls("vkCmdPushDescriptorSetKHR"), 100U);
  EXPECT_EQ(rig.driver.calls("vkCreateDescriptorPool"), 0U);

  Rig plain(plain_device());
  expect_error(plain.try_program({{uniform_block("object", object_slot)}},
                                 {per_draw<Object>("object", Route::push_descriptor)}),
               ErrorCode::route_unavailable, {"VK_KHR_push_descriptor"});
}

// The two bind points keep their own sets, but share push constants.
TEST_P(Descriptors, DispatchesAndDrawsMayTakeTurns) {
  Rig rig;
  const std::vector parts{uniform_block("camera", {0, 0}, 8), uniform_block("object", object_slot)};
  const Shaders compute{.vertex = {}, .compute = parts};
  const std::vector blocks{per_frame<Camera>("camera"), per_draw<Object>("object", GetParam())};
  if (GetParam() == Route::batch) {
    return expect_error(rig.try_program(compute, blocks), ErrorCode::route_unavailable,
                        {"no vertex stage"});
  }
  const std::vector<Pipeline> apart{rig.program({parts}, blocks), rig.program(compute, blocks)};
  for (const std::vector<Pipeline>& pipelines : {apart, rig.family({{parts}, compute}, blocks)}) {
    const Outcome seen = rig.frame([&](vk::Recorder& pass) {
      for (const std::uint32_t id : {1U, 1U, 2U}) {
        pipelines[0].use(pass);
        pass.set(Camera{7});
        pass.draw(triangle, Object{id});
        pipelines[1].use(pass);
        pass.set(Camera{7});
        pass.dispatch({id, 2, 3}, Object{2});
      }
    });
    EXPECT_EQ(ids_in(seen, "object"), (Ids{1, 2, 1, 2, 2, 2}));
    EXPECT_EQ(ids_in(seen, "camera"), Ids(6, 7));
    EXPECT_THAT(seen.draws.at(1).groups, ElementsAre(1, 2, 3));
    EXPECT_EQ(seen.result->dispatches, 3U);
  }
}

TEST(Dispatches, ThatCannotHappenAreErrors) {
  Rig rig;
  const Pipeline graphics = rig.object_program(Route::dynamic);
  const Pipeline compute =
      rig.program({.vertex = {}, .compute = {uniform_block("object", object_slot)}},
                  {per_draw<Object>("object")});
  const auto expect = [&](const Pipeline& pipeline, ErrorCode code, std::string_view word,
                          const Rig::Body& mistake) {
    const Outcome seen = rig.record(rig.begin_frame(), [&](vk::Recorder& pass) {
      pipeline.use(pass);
      mistake(pass);
    });
    expect_error(seen.result, code, {word});
    EXPECT_TRUE(seen.draws.empty());
  };
  expect(graphics, ErrorCode::wrong_order, "dispatch()",
         [](auto& pass) { pass.dispatch({}, Object{1}); });
  expect(compute, ErrorCode::wrong_order, "draw()",
         [](auto& pass) { pass.draw(triangle, Object{1}); });
  expect(compute, ErrorCode::missing_value, "'object'", [](auto& pass) { pass.dispatch({}); });
  expect(compute, ErrorCode::limit_exceeded, "65536", [](auto& pass) {
    pass.dispatch({1, 65536}, Object{1});
  });
}

TEST(Pools, ThatAreAlwaysFullAreAnError) {
  Rig rig;
  const Pipeline pipeline = rig.object_program(Route::dynamic);
  rig.driver.fail({.function = "vkAllocateDescriptorSets",
                   .times = UINT64_MAX,
                   .result = VK_ERROR_OUT_OF_POOL_MEMORY});
  const Outcome seen = rig.record(rig.begin_frame(), [&](auto& pass) {
    draw_objects(pass, pipeline, {1, 2});
  });
  expect_error(seen.result, ErrorCode::driver_failure,
               {"vkAllocateDescriptorSets", "VK_ERROR_OUT_OF_POOL_MEMORY"});
  EXPECT_TRUE(seen.draws.empty());
  EXPECT_EQ(rig.driver.failed_calls().size(), 2U);
}

}  // namespace
}  // namespace ferry::test::descriptors_test
