// What the draws of a batch become.
#include <gmock/gmock.h>

#include "strict/rig.hpp"

namespace ferry::test::batch_test {
namespace {

using testing::ElementsAre;
using testing::Pair;

constexpr Mesh cube = Mesh::indexed(36);
constexpr Mesh ball = Mesh::indexed(900, 36, -8);
constexpr Mesh quad = Mesh::vertices(6, 3);

using Calls = std::vector<std::pair<std::string_view, std::uint32_t>>;

/// Each draw command with its instances or, if it is indirect, its draws.
Calls draw_calls(const Outcome& seen) {
  Calls calls;
  for (const fake::Command& command : seen.commands) {
    if (command.name.starts_with("vkCmdDraw")) calls.emplace_back(command.name, command.count);
  }
  return calls;
}

VkBuffer geometry(Rig& rig) { return rig.driver.create_buffer(fake::Bytes(64)); }

/// Draws `meshes` in one batch, and checks that each draw has its own mesh and value, in order.
Calls batch_of(const std::vector<Mesh>& meshes, const fake::Config& config,
               const vk::Options& options = {}) {
  Rig rig(config, options);
  const Pipeline pipeline = rig.object_program(Route::automatic);
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    pipeline.use(pass);
    pass.index_buffer(geometry(rig), VK_INDEX_TYPE_UINT32);
    pass.batch([&](vk::Batch& batch) {
      std::uint32_t id = 0;
      for (const Mesh& mesh : meshes) batch.draw(mesh, Object{id++});
    });
  });
  std::vector<Mesh> drawn;
  for (const fake::Draw& draw : seen.draws) drawn.push_back(draw.mesh);
  EXPECT_EQ(drawn, meshes);
  EXPECT_EQ(ids_in(seen, "object"), sequence(0, static_cast<std::uint32_t>(meshes.size())));
  EXPECT_EQ(seen.result->draws, meshes.size());
  EXPECT_EQ(seen.result->draw_calls, draw_calls(seen).size());
  return draw_calls(seen);
}

std::vector<Mesh> different_meshes(std::uint32_t count) {
  std::vector<Mesh> meshes;
  for (std::uint32_t i = 0; i < count; ++i) meshes.push_back(Mesh::indexed(3, 3 * i));
  return meshes;
}

TEST(Batch, ARecorderOfOneDrawTakesNoMoreCallsThanWithMergingOff) {
  const auto calls_on = [](Route route) {
    Rig rig;
    const Pipeline pipeline = rig.object_program(route);
    const vk::Frame frame = rig.begin_frame();
    std::uint64_t calls = 0;
    for (std::uint32_t id = 0; id < 50; ++id) {
      const Outcome seen =
          rig.record(frame, [&](auto& pass) { draw_objects(pass, pipeline, {id}); });
      EXPECT_THAT(ids_in(seen, "object"), ElementsAre(id));
      EXPECT_THAT(draw_calls(seen), ElementsAre(Pair("vkCmdDraw", 1)));
      // The first writes the set that all share.
      if (id != 0) calls += seen.commands.size() + value_of(seen.result).set_writes;
    }
    return calls;
  };
  const std::uint64_t merged = calls_on(Route::batch);
  EXPECT_LE(merged, calls_on(Route::push));
  EXPECT_LE(merged, calls_on(Route::dynamic));
}

TEST(Batch, OfOneMeshIsOneInstancedDraw) {
  EXPECT_THAT(batch_of(std::vector(5000, cube), {}), ElementsAre(Pair("vkCmdDrawIndexed", 5000)));
  EXPECT_THAT(batch_of(std::vector(9, quad), {.features = indirect_features}),
              ElementsAre(Pair("vkCmdDraw", 9)));
}

TEST(Batch, OfDifferentMeshesIsOneIndirectDraw) {
  EXPECT_THAT(batch_of({cube, cube, ball, cube}, {.features = indirect_features}),
              ElementsAre(Pair("vkCmdDrawIndexedIndirect", 3)));
}

TEST(Batch, KeepsIndexedAndPlainMeshesInOrder) {
  EXPECT_THAT(batch_of({cube, ball, quad, quad, triangle, cube}, {.features = indirect_features}),
              ElementsAre(Pair("vkCmdDrawIndexedIndirect", 2), Pair("vkCmdDrawIndirect", 2),
                          Pair("vkCmdDrawIndexed", 1)));
}

TEST(Batch, IsPlainDrawsWithoutEitherFeature) {
  for (const VkPhysicalDeviceFeatures& features :
       {VkPhysicalDeviceFeatures{}, VkPhysicalDeviceFeatures{.multiDrawIndirect = VK_TRUE},
        VkPhysicalDeviceFeatures{.drawIndirectFirstInstance = VK_TRUE}}) {
    EXPECT_THAT(batch_of({cube, cube, ball}, {.features = features}),
                ElementsAre(Pair("vkCmdDrawIndexed", 2), Pair("vkCmdDrawIndexed", 1)));
  }
}

TEST(Batch, SplitsAtTheDevicesMostIndirectDraws) {
  fake::Config config{.features = indirect_features};
  config.limits.maxDrawIndirectCount = 4;
  const auto indirect = [](int draws) { return Pair("vkCmdDrawIndexedIndirect", draws); };
  EXPECT_THAT(batch_of(different_meshes(10), config),
              ElementsAre(indirect(4), indirect(4), indirect(2)));
}

TEST(Batch, SplitsAtTheEndOfAPage) {
  EXPECT_THAT(batch_of(std::vector(7, quad), {}, pages_of(3 * sizeof(Object))),
              ElementsAre(Pair("vkCmdDraw", 3), Pair("vkCmdDraw", 3), Pair("vkCmdDraw", 1)));
}

TEST(Batch, OfManyMeshesTakesFewCalls) {
  EXPECT_LE(batch_of(different_meshes(20000), {.features = indirect_features}).size(), 20U);
}

TEST(Batch, IsTheOnlyPlaceWhereDrawsWait) {
  Rig rig;
  const Pipeline pipeline = rig.object_program(Route::batch);
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    pipeline.use(pass);
    for (std::uint32_t id = 0; id < 2; ++id) {
      pass.draw(quad, Object{id});
      EXPECT_EQ(rig.driver.calls("vkCmdDraw"), id + 1);
    }
    pass.batch([&](vk::Batch& batch) {
      batch.draw(quad, Object{2});
      batch.draw(quad, Object{3});
      EXPECT_EQ(rig.driver.calls("vkCmdDraw"), 2U);
      batch.flush();
      EXPECT_EQ(rig.driver.calls("vkCmdDraw"), 3U);
      batch.draw(quad, Object{4});
    });
    EXPECT_EQ(rig.driver.calls("vkCmdDraw"), 4U);
  });
  EXPECT_EQ(ids_in(seen, "object"), sequence(0, 5));
}

// Each draw is preceded by all of its state, of which one part changes at every second draw.
TEST(Batch, EndsARunAtEachChangeOfStateAndAtNoRepeat) {
  Rig rig({.features = indirect_features});
  const Pipeline first =
      rig.program({{uniform_block("object", object_slot)},
                   {uniform_block("material", {2, 0}), sampled_texture("map", {2, 1})}},
                  {per_material<Surface>("material", Route::dynamic), per_draw<Object>("object")});
  const std::array pipelines{first, rig.pipeline(first.program)};
  const std::array buffers{geometry(rig), geometry(rig)};
  const std::array textures{rig.texture(), rig.texture()};
  constexpr std::uint32_t count = 14;
  // Part `n` of the state is 0 up to draw 2n, and 1 from there.
  const auto part = [](std::uint32_t n, std::uint32_t id) { return id >= 2 * n ? 1U : 0U; };

  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    pass.batch([&](vk::Batch& batch) {
      for (std::uint32_t id = 0; id < count; ++id) {
        pipelines[part(1, id)].use(batch);
        batch.scissor({.extent = {part(2, id), 1}});
        batch.vertex_buffer(0, buffers[part(3, id)]);
        batch.index_buffer(buffers[part(4, id)], VK_INDEX_TYPE_UINT16);
        batch.set(Surface{part(5, id)});
        batch.bind("map", textures[part(6, id)]);
        batch.draw(cube, Object{id});
      }
    });
  });

  EXPECT_EQ(draw_calls(seen), Calls(count / 2, {"vkCmdDrawIndexed", 2}));
  ASSERT_EQ(ids_in(seen, "object"), sequence(0, count));
  for (std::uint32_t id = 0; id < count; ++id) {
    const fake::Draw& draw = seen.draws[id];
    EXPECT_EQ(draw.pipeline, rig.driver.id_of(pipelines[part(1, id)].handle));
    EXPECT_EQ(draw.scissor.extent.width, part(2, id));
    EXPECT_EQ(draw.vertex_buffers.at(0).object, rig.driver.id_of(buffers[part(3, id)]));
    EXPECT_EQ(draw.index_buffer.object, rig.driver.id_of(buffers[part(4, id)]));
    EXPECT_EQ(id_in(draw, "material"), part(5, id));
    EXPECT_EQ(draw.descriptors.at({{2, 1}, 0}).object,
              rig.driver.id_of(textures[part(6, id)].view));
  }
}

TEST(Batch, DrawsNothingOfAPerDrawBlockBesideItsRecords) {
  Rig rig;
  const Pipeline pipeline = rig.program(
      {{uniform_block("object", object_slot), uniform_block("tint", {2, 0})}},
      {per_draw<Object>("object", Route::batch), per_draw<Tint>("tint", Route::dynamic)});
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    pipeline.use(pass);
    pass.batch([&](vk::Batch& batch) {
      for (std::uint32_t id = 0; id < 4; ++id) batch.draw(quad, Object{id}, Tint{id / 2});
    });
  });
  EXPECT_EQ(ids_in(seen, "object"), sequence(0, 4));
  EXPECT_EQ(ids_in(seen, "tint"), (Ids{0, 0, 1, 1}));
}

TEST(Batch, MergesAcrossChangesOfEveryBlockInTheRecord) {
  Rig rig;
  const Pipeline pipeline =
      rig.program({{uniform_block("object", object_slot)}, {uniform_block("material", {2, 0})}},
                  {per_material<Surface>("material", Route::batch), per_draw<Object>("object")});
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    pipeline.use(pass);
    pass.batch([&](vk::Batch& batch) {
      for (std::uint32_t id = 0; id < 3; ++id) batch.draw(quad, Surface{10 + id}, Object{id});
      for (std::uint32_t id = 3; id < 6; ++id) {
        batch.set(Surface{10 + id});
        batch.draw(quad, Object{id});
      }
    });
  });
  EXPECT_THAT(draw_calls(seen), ElementsAre(Pair("vkCmdDraw", 6)));
  EXPECT_EQ(ids_in(seen, "object"), sequence(0, 6));
  EXPECT_EQ(ids_in(seen, "material"), sequence(10, 6));
}

}  // namespace
}  // namespace ferry::test::batch_test
