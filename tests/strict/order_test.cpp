// What the draws of a batch become when their order is free.
#include <gmock/gmock.h>

#include <algorithm>
#include <tuple>

#include "strict/rig.hpp"

namespace ferry::test::order_test {
namespace {

constexpr std::array meshes{Mesh::indexed(36), Mesh::indexed(900, 36, -8), Mesh::indexed(6, 936)};

/// Objects take turns at two pipelines, five vertex buffers and three meshes.
struct Scene {
  explicit Scene(Rig& rig, Route route = Route::batch)
      : pipelines{rig.object_program(route)}, indices(rig.driver.create_buffer(fake::Bytes(64))) {
    pipelines.push_back(rig.pipeline(pipelines.front().program));
    for (VkBuffer& buffer : buffers) buffer = rig.driver.create_buffer(fake::Bytes(64));
  }

  void draw(vk::Commands& pass, std::uint32_t id) const {
    pipelines[id % 2].use(pass);
    pass.index_buffer(indices, VK_INDEX_TYPE_UINT32);
    pass.vertex_buffer(0, buffers[id % 5]);
    pass.draw(meshes[id % 3], Object{id});
  }

  /// Checks that each of `count` objects was drawn once, with its own state.
  void expect_drawn(const Rig& rig, const Outcome& seen, std::uint32_t count) const {
    for (const fake::Draw& drawn : seen.draws) {
      const std::uint32_t id = id_in(drawn, "object");
      ASSERT_EQ(std::tuple(drawn.pipeline, drawn.vertex_buffers.at(0).object, drawn.mesh),
                std::tuple(rig.driver.id_of(pipelines[id % 2].handle),
                           rig.driver.id_of(buffers[id % 5]), meshes[id % 3]))
          << "object " << id;
    }
    Ids ids = ids_in(seen, "object");
    std::ranges::sort(ids);
    EXPECT_EQ(ids, sequence(0, count));
    EXPECT_EQ(seen.result->draws, count);
  }

  std::vector<Pipeline> pipelines;
  VkBuffer indices;
  std::array<VkBuffer, 5> buffers{};
};

Outcome any_order(Rig& rig, const std::function<void(vk::Batch&)>& body) {
  return rig.frame([&](vk::Recorder& pass) { pass.batch(Order::any, body); });
}

TEST(AnyOrder, GroupsByPipelineThenByBuffersThenByMesh) {
  Rig rig(bindless_device());
  const Scene scene(rig);
  const Outcome seen = any_order(rig, [&](vk::Batch& batch) {
    for (std::uint32_t id = 0; id < 600; ++id) scene.draw(batch, id);
  });
  scene.expect_drawn(rig, seen, 600);
  EXPECT_EQ(rig.driver.calls("vkCmdBindPipeline"), 2U);
  EXPECT_EQ(rig.driver.calls("vkCmdBindIndexBuffer"), 1U);
  EXPECT_EQ(rig.driver.calls("vkCmdBindVertexBuffers"), 10U);
  EXPECT_EQ(seen.result->draw_calls, 10U);

  // Groups come in the order of their first draws, and the draws of each keep theirs.
  Ids expected = sequence(0, 600);
  std::ranges::stable_sort(expected, {},
                           [](std::uint32_t id) { return std::tuple(id % 2, id % 10, id % 30); });
  EXPECT_EQ(ids_in(seen, "object"), expected);
}

// Another pipeline between the draws of one would undo the dynamic state that the host gave it.
TEST(AnyOrder, BindsEachPipelineOnceForAStateThatIsSeenToBeDynamic) {
  Rig rig;
  const Scene scene(rig);
  const Outcome seen = any_order(rig, [&](vk::Batch& batch) {
    for (std::uint32_t id = 0; id < 100; ++id) {
      scene.pipelines[id % 2].use(batch);
      batch.scissor({{0, 0}, {id + 1, 1}});
      scene.draw(batch, id);
    }
  });
  scene.expect_drawn(rig, seen, 100);
  EXPECT_EQ(rig.driver.calls("vkCmdBindPipeline"), 2U);
  EXPECT_EQ(rig.driver.calls("vkCmdSetScissor"), 100U);
}

TEST(AnyOrder, BindsNoPipelineAheadOfTheDrawsThatTheHostGaveBeforeIt) {
  Rig rig;
  const Scene scene(rig);
  const Scene idle(rig);
  const Outcome seen = any_order(rig, [&](vk::Batch& batch) {
    for (const std::uint32_t id : {0U, 2U}) {
      batch.use(idle.pipelines[0].program);
      batch.scissor({{0, 0}, {id + 1, 1}});
      scene.draw(batch, id);
    }
    scene.draw(batch, 1);
  });
  EXPECT_EQ(ids_in(seen, "object"), (Ids{0, 2, 1}));
  // The first pipeline is bound again after its second scissor, and then comes the other.
  EXPECT_EQ(rig.driver.calls("vkCmdBindPipeline"), 3U);
}

TEST(AnyOrder, IsRightOnEveryRouteAndAcrossPages) {
  for (const Route route : {Route::push, Route::uniform, Route::dynamic, Route::batch}) {
    for (const fake::Config& device : {plain_device(), bindless_device()}) {
      SCOPED_TRACE(route);
      Rig rig(device, pages_of(4096));
      const Scene scene(rig, route);
      const Outcome seen = any_order(rig, [&](vk::Batch& batch) {
        for (std::uint32_t id = 0; id < 300; ++id) scene.draw(batch, id);
      });
      scene.expect_drawn(rig, seen, 300);
      EXPECT_EQ(rig.driver.calls("vkCmdBindPipeline"), 2U);
    }
  }
}

TEST(AnyOrder, MakesOneInstancedDrawOfEachMeshWithoutIndirectDraws) {
  Rig rig;
  const Scene scene(rig);
  const Outcome seen = any_order(rig, [&](vk::Batch& batch) {
    scene.draw(batch, 0);
    for (std::uint32_t id = 1; id < 5000; ++id) batch.draw(meshes[id % 3], Object{id});
  });
  EXPECT_EQ(seen.result->draw_calls, 3U);
  Ids expected = sequence(0, 5000);
  std::ranges::stable_sort(expected, {}, [](std::uint32_t id) { return id % 3; });
  EXPECT_EQ(ids_in(seen, "object"), expected);
}

TEST(AnyOrder, TakesOneCallForIndexedMeshesAndOneForTheOthers) {
  Rig rig(bindless_device());
  const Scene scene(rig);
  const Outcome seen = any_order(rig, [&](vk::Batch& batch) {
    scene.draw(batch, 0);
    for (std::uint32_t id = 1; id < 40; ++id)
      batch.draw(id % 2 == 0 ? Mesh::indexed(3, id) : Mesh::vertices(3, id), Object{id});
  });
  EXPECT_EQ(seen.result->draw_calls, 2U);
  Ids expected = sequence(0, 40);
  std::ranges::stable_sort(expected, {}, [](std::uint32_t id) { return id % 2; });
  EXPECT_EQ(ids_in(seen, "object"), expected);
}

TEST(AnyOrder, GroupsByTheMaterialsThatMustBeBound) {
  for (const fake::Config& device : {fake::Config{}, plain_device(), bindless_device()}) {
    Rig rig(device);
    const Pipeline pipeline = rig.material_program(Route::automatic);
    const std::array textures{rig.texture(), rig.texture(), rig.texture()};
    std::vector<vk::Material> materials;
    for (std::uint32_t id = 0; id < textures.size(); ++id) {
      materials.push_back(value_of(
          rig.context().material(pipeline.program, {{"albedo", textures[id]}}, Surface{id})));
    }
    const Outcome seen = any_order(rig, [&](vk::Batch& batch) {
      pipeline.use(batch);
      for (std::uint32_t id = 0; id < 90; ++id) batch.draw(triangle, materials[id % 3], Object{id});
    });
    EXPECT_LE(seen.result->draw_calls, 3U);
    ASSERT_EQ(seen.draws.size(), 90U);
    for (const fake::Draw& drawn : seen.draws) {
      const std::uint32_t material = id_in(drawn, "object") % 3;
      EXPECT_EQ(id_in(drawn, "material"), material);
      EXPECT_THAT(drawn.descriptors,
                  testing::Contains(testing::Pair(
                      testing::_, testing::Field(&fake::Bound::object,
                                                 rig.driver.id_of(textures[material].view)))));
    }
  }
}

TEST(AnyOrder, KeepsGroupsWholeAmongDrawsOfOtherLayouts) {
  Rig rig;
  const std::array pipelines{rig.object_program(Route::batch), rig.object_program(Route::dynamic),
                             rig.object_program(Route::batch, 48), rig.object_program(Route::push)};
  const Outcome seen = any_order(rig, [&](vk::Batch& batch) {
    for (std::uint32_t id = 0; id < 2000; ++id) {
      pipelines[id % 4].use(batch);
      batch.draw(triangle, Object{id});
    }
  });
  Ids expected = sequence(0, 2000);
  std::ranges::stable_sort(expected, {}, [](std::uint32_t id) { return id % 4; });
  EXPECT_EQ(ids_in(seen, "object"), expected);
  EXPECT_EQ(seen.result->run_ends.route, 1000U);
  EXPECT_LE(seen.result->draw_calls, 1000U + 4);
  EXPECT_EQ(seen.result->bytes_used, 500 * (2 * sizeof(Object) + 48));
}

TEST(AnyOrder, MovesNoDrawAcrossAFlushOrABatchWithin) {
  Rig rig;
  const Scene scene(rig);
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    auto draw_four = [&, id = 0U]() mutable {
      for (int i = 0; i < 4; ++i, ++id) {
        scene.pipelines[id % 2].use(pass);
        pass.draw(triangle, Object{id});
      }
    };
    pass.begin_batch(Order::any);
    draw_four();
    pass.flush();
    EXPECT_EQ(rig.driver.calls("vkCmdDraw"), 2U);
    draw_four();
    pass.batch([&](vk::Batch&) { draw_four(); });
    draw_four();
    pass.end_batch();
    draw_four();
  });
  EXPECT_EQ(ids_in(seen, "object"),
            (Ids{0, 2, 1, 3, 4, 6, 5, 7, 8, 9, 10, 11, 12, 14, 13, 15, 16, 17, 18, 19}));
}

TEST(AnyOrder, KeepsWhatTheHostBoundAndLeavesTheLastStateGiven) {
  Rig rig;
  const Scene scene(rig);
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    scene.pipelines[0].use(pass);
    pass.vertex_buffer(0, scene.buffers[0]);
    pass.batch(Order::any, [&](vk::Batch& batch) {
      batch.draw(triangle, Object{0});
      for (const std::uint32_t id : {1U, 2U, 6U}) {
        scene.pipelines[id % 5 / 2].use(batch);
        batch.vertex_buffer(0, scene.buffers[id % 5]);
        batch.draw(triangle, Object{id});
      }
    });
    pass.draw(triangle, Object{11});
  });
  EXPECT_EQ(ids_in(seen, "object"), (Ids{0, 1, 6, 2, 11}));
  for (const fake::Draw& drawn : seen.draws) {
    const std::uint32_t buffer = id_in(drawn, "object") % 5;
    EXPECT_EQ(drawn.vertex_buffers.at(0).object, rig.driver.id_of(scene.buffers[buffer]));
    EXPECT_EQ(drawn.pipeline, rig.driver.id_of(scene.pipelines[buffer / 2].handle));
  }
}

TEST(AnyOrder, StaysRightPastTheValuesAndSlotsThatItsKeysHold) {
  Rig rig;
  const Scene scene(rig);
  for (const auto& [count, bindings] : {std::pair(66'000U, 1U), std::pair(40U, 16U)}) {
    const Outcome seen = any_order(rig, [&, count = count, bindings = bindings](vk::Batch& batch) {
      for (std::uint32_t id = 0; id < count; ++id) {
        scene.pipelines[id % 2].use(batch);
        batch.scissor({.extent = {id, 1}});
        for (std::uint32_t binding = 0; binding < bindings; ++binding)
          batch.vertex_buffer(binding, scene.buffers[id % 5]);
        batch.draw(triangle, Object{id});
      }
    });
    ASSERT_EQ(seen.draws.size(), count);
    std::vector<bool> is_drawn(count);
    for (const fake::Draw& drawn : seen.draws) {
      const std::uint32_t id = id_in(drawn, "object");
      is_drawn.at(id) = true;
      ASSERT_EQ(std::tuple(drawn.scissor.extent.width, drawn.pipeline,
                           drawn.vertex_buffers.at(bindings - 1).object),
                std::tuple(id, rig.driver.id_of(scene.pipelines[id % 2].handle),
                           rig.driver.id_of(scene.buffers[id % 5])));
    }
    EXPECT_EQ(std::ranges::count(is_drawn, true), count);
  }
}

TEST(AnyOrder, RecordsWhatItHeldWhenTheRecorderFinishesOrStops) {
  for (const bool stops : {false, true}) {
    Rig rig;
    const Scene scene(rig);
    const Outcome seen = rig.record(rig.begin_frame(), [&](vk::Recorder& pass) {
      pass.begin_batch(Order::any);
      for (std::uint32_t id = 0; id < 3; ++id) scene.draw(pass, id);
      if (stops) pass.set("nowhere", Tint{0});
      scene.draw(pass, 3);
    });
    EXPECT_EQ(static_cast<bool>(seen.result), !stops);
    EXPECT_EQ(ids_in(seen, "object"), stops ? Ids({0, 2, 1}) : Ids({0, 2, 1, 3}));
  }
}

}  // namespace
}  // namespace ferry::test::order_test
