// What ferry holds and does as scenes grow and time passes, by counts alone.
#include <gmock/gmock.h>

#include "strict/listed_rows.hpp"
#include "support/heap.hpp"

namespace ferry::test::scale_test {
namespace {

vk::Material material_for(Rig& rig, const Pipeline& pipeline, vk::Texture texture,
                          std::uint32_t id) {
  return value_of(rig.context().material(pipeline.program, {{"albedo", texture}}, Surface{id}));
}

/// By whether the device has descriptor indexing.
class Scale : public testing::TestWithParam<bool> {
 protected:
  static fake::Config device() {
    return GetParam() ? bindless_device() : fake::Config{.features = indirect_features};
  }
};
INSTANTIATE_TEST_SUITE_P(Bindless, Scale, testing::Bool());

TEST_P(Scale, AListPastTheStorageRangeTakesACallForEachWindow) {
  fake::Config config = device();
  config.limits.maxStorageBufferRange = 1U << 16;
  Rig rig(config, pages_of(1U << 16));
  ListedRows plain(rig, rig.object_program(Route::batch));
  ListedRows textured(rig, rig.material_program(Route::automatic));
  const vk::Texture texture = rig.texture();
  const std::array materials{material_for(rig, textured.pipeline, texture, 0),
                             material_for(rig, textured.pipeline, texture, 1)};
  constexpr std::uint32_t count = 2600;
  for (std::uint32_t i = 0; i < count; ++i) {
    plain.append();
    textured.append(materials[i % 2]);
  }
  for (ListedRows* scene : {&plain, &textured}) {
    rig.frame(scene->body());
    const Outcome seen = rig.frame(scene->body());
    ASSERT_GT(count * scene->table.stride(), 3 * config.limits.maxStorageBufferRange);
    EXPECT_EQ(ids_in(seen, "object"), sequence(0, count));
    EXPECT_LE(seen.result->draw_calls, 4U);
    EXPECT_EQ(seen.result->bytes_used + seen.result->bytes_uploaded, 0U);
  }
}

TEST_P(Scale, DescriptorSetsDoNotGrowWithTheCountOfRecorders) {
  for (const Route route : {Route::automatic, Route::dynamic, Route::push}) {
    const auto sets_for = [&](std::uint32_t recorders) {
      Rig rig(device());
      const Pipeline pipeline = rig.program(
          {{uniform_block("camera", {0, 0}, 8), uniform_block("object", object_slot)},
           {uniform_block("material", material_slot, 64), sampled_texture("albedo", albedo_slot)}},
          {per_frame<Camera>("camera"), per_material<Surface>("material"),
           per_draw<Object>("object", route)});
      const vk::Texture texture = rig.texture();
      const vk::Material material = material_for(rig, pipeline, texture, 1);
      const vk::Frame frame = rig.begin_frame();
      for (std::uint32_t id = 0; id < recorders; ++id) {
        const Outcome seen = rig.record(frame, [&](vk::Recorder& pass) {
          pipeline.use(pass);
          pass.set(Camera{7});  // The uniform route takes a set for each change of value.
          pass.draw(triangle, material, Object{id});
          pass.bind("albedo", texture);
          pass.draw(triangle, Surface{2}, Object{id});
        });
        EXPECT_EQ(ids_in(seen, "object"), (Ids{id, id}));
        EXPECT_EQ(ids_in(seen, "material"), (Ids{1, 2}));
      }
      return rig.context().statistics().descriptor_sets;
    };
    EXPECT_EQ(sets_for(400), sets_for(4)) << route;
  }
}

TEST_P(Scale, AnEditCostsTheSameInALongerList) {
  const auto costs_at = [&](std::uint32_t length) {
    fake::Config config = unmappable_device();
    config.features = indirect_features;
    config.max_bindless = device().max_bindless;
    Rig rig(config);
    ListedRows scene(rig, rig.material_program(Route::automatic));
    const vk::Material common = material_for(rig, scene.pipeline, rig.texture(), 1);
    const vk::Material rare = material_for(rig, scene.pipeline, rig.texture(), 2);
    const vk::Material next = material_for(rig, scene.pipeline, rig.texture(), 3);
    Ids ids(length, 1);
    for (std::uint32_t i = 0; i < length; ++i) {
      if (i % 100 == 50 && i < 300) ids[i] = 2;
      scene.append(ids[i] == 2 ? rare : common);
    }
    rig.frame(scene.body());
    std::vector<std::uint64_t> costs;
    const auto measure = [&] {
      const Outcome seen = rig.frame(scene.body());
      EXPECT_EQ(ids_in(seen, "material"), ids);
      costs.insert(costs.end(),
                   {seen.result->bytes_uploaded, seen.result->bytes_used, seen.commands.size()});
    };
    value_of(scene.list.set(scene.draws[10], triangle, scene.rows[11], next));
    ids[10] = 3;
    measure();
    EXPECT_EQ(value_of(scene.list.replace(rare, next)), 3U);
    std::ranges::replace(ids, 2U, 3U);
    measure();
    value_of(scene.list.erase(scene.draws[20]));
    ids.erase(ids.begin() + 20);
    measure();
    value_of(scene.list.insert(triangle, scene.rows[0], next));
    ids.insert(ids.begin() + 20, 3);
    measure();
    return costs;
  };
  EXPECT_EQ(costs_at(2000), costs_at(320));
}

TEST(SmallThings, ShareAllocationsByTheThousand) {
  for (fake::Config config : {fake::Config{}, unmappable_device()}) {
    config.limits.maxMemoryAllocationCount = 100;
    Rig rig(config);
    const Pipeline pipeline = rig.object_program(Route::batch);
    std::vector<ListedRows> scenes;
    std::vector<vk::BlockArray<Tint>> arrays;
    for (std::uint32_t id = 0; id < 1000; ++id) {
      ListedRows& scene = scenes.emplace_back(rig, pipeline);
      scene.append();
      value_of(scene.table.set(scene.rows[0], {id}));
      arrays.push_back(value_of(rig.context().block_array<Tint>({.count = 2})));
    }
    const Outcome seen = rig.frame([&](vk::Recorder& pass) {
      for (ListedRows& scene : scenes) scene.body()(pass);
    });
    EXPECT_EQ(ids_in(seen, "object"), sequence(0, 1000));
    EXPECT_GE(rig.driver.count(VK_OBJECT_TYPE_BUFFER), 3000U);
  }
}

TEST(Tables, GrowWithinTheBudgetAndLeaveRoomToDraw) {
  constexpr std::uint64_t budget = 1U << 20;
  for (const std::uint32_t percent : {33U, 51U, 63U, 80U}) {
    vk::Options options = pages_of(4096);
    options.memory.budget_bytes = budget;
    Rig rig({.memory_types = {{mapped_video, 0}}}, options);
    const Pipeline pipeline = rig.object_program(Route::batch, 128);
    auto table = value_of(rig.context().table<Object>(pipeline.program, "object"));
    RowHandle last;
    while (table.size() * 128 < budget * percent / 100)
      last = value_of(table.insert({table.size()}));
    const Outcome seen = rig.frame([&](vk::Recorder& pass) {
      pass.upload(table);
      draw_objects(pass, pipeline, Ids(300, 1));
      pass.draw(triangle, table[last]);
    });
    EXPECT_EQ(ids_in(seen, "object").back(), table.size() - 1);
    EXPECT_LE(rig.context().statistics().peak.page_bytes, budget * (percent + 100) / 200)
        << percent;
  }
}

using Minimised = testing::TestWithParam<std::tuple<Route, bool>>;
INSTANTIATE_TEST_SUITE_P(On, Minimised,
                         testing::Combine(testing::Values(Route::automatic, Route::dynamic,
                                                          Route::uniform, Route::inline_block),
                                          testing::Bool()));

// Two earlier frames stay in flight, as they do for a host that reports `number - 2`.
TEST_P(Minimised, AFrameThatIsAbandonedAgainAndAgainHoldsFlatMemory) {
  const auto [route, bindless] = GetParam();
  Rig rig(bindless ? bindless_device() : unmappable_device(), pages_of(8192));
  ListedRows scene(rig, rig.material_program(route));
  const std::array textures{rig.texture(), rig.texture()};
  std::vector<vk::Material> materials;
  for (std::uint32_t i = 0; i < 4; ++i)
    scene.append(materials.emplace_back(material_for(rig, scene.pipeline, textures[0], i)));
  const auto edit = [&](std::uint32_t id) {
    for (vk::Material& material : materials) {
      const vk::Material before = material;
      value_of(material.set(Surface{id}));
      if (id % 3 == 0) value_of(material.bind("albedo", textures[id % 2]));
      value_of(scene.list.replace(before, material));
    }
    const std::uint32_t at = id % 4;
    value_of(scene.list.erase(scene.draws[at]));
    value_of(scene.table.erase(scene.rows[at]));
    scene.rows[at] = value_of(scene.table.insert({id}));
    scene.draws[at] = value_of(scene.list.insert(triangle, scene.rows[at], materials[at]));
  };
  const auto draw = [&](vk::Recorder& pass) {
    scene.body()(pass);
    pass.draw(triangle, materials[0], Object{1});
    ListedRows passing(rig, scene.pipeline);
    passing.append(materials[1]);
    passing.body()(pass);
  };
  for (int i = 0; i < 2; ++i) rig.frame(draw);

  vk::Statistics early;
  std::uint64_t early_heap = 0;
  constexpr std::uint32_t attempts = 2000;
  for (std::uint32_t attempt = 0; attempt < attempts; ++attempt) {
    if (attempt % 2 == 0) edit(attempt);
    const vk::Frame frame = rig.context().begin_frame(2, -1);
    if (attempt % 2 == 1) edit(attempt);
    value_of(rig.discard(frame, draw));
    value_of(frame.abandon());
    rig.driver.forget_flushes();
    if (attempt != 199) continue;
    early = rig.context().statistics();
    early_heap = heap_bytes();
  }
  EXPECT_LE(heap_bytes(), early_heap + 16384);
  EXPECT_EQ(rig.context().statistics().page_bytes, early.page_bytes);
  EXPECT_EQ(rig.context().statistics().descriptor_sets, early.descriptor_sets);
  const Outcome seen = rig.frame(scene.body());
  EXPECT_EQ(ids_in(seen, "object"), sequence(attempts - 4, 4));
  EXPECT_EQ(ids_in(seen, "material"), Ids(4, attempts - 1));
}

}  // namespace
}  // namespace ferry::test::scale_test
