// What lists of Order::any draw, what that costs, and what they refuse.
#include <gmock/gmock.h>

#include <algorithm>
#include <random>
#include <set>
#include <tuple>

#include "strict/rig.hpp"

namespace ferry::test::grouped_lists_test {
namespace {

constexpr std::array meshes{Mesh::indexed(36), Mesh::indexed(900, 36, -8), Mesh::indexed(6, 936),
                            Mesh::vertices(3, 6)};
constexpr std::uint32_t texture_count = 3;

const Part object_part = uniform_block("object", object_slot);
const Part camera_part = uniform_block("camera", {0, 0}, 8);

/// What a draw was given, as indices of the scene's.
struct Look {
  std::uint32_t pipeline = 0;
  std::uint32_t geometry = 0;
  std::uint32_t mesh = 0;
  std::uint32_t row = 0;
  std::uint32_t material = 0;
};

/// A list, and a plain model of what it should draw.
class Scene {
 public:
  /// Without materials on the batch route, the family has no material table.
  Scene(Rig& owner, std::uint32_t row_count, std::uint32_t material_count,
        Route route = Route::automatic, Route surface_route = Route::batch)
      : rig(owner),
        binds_materials(surface_route != Route::batch),
        family(rig.family(shaders(material_count != 0, 64),
                          blocks(material_count != 0, route, surface_route))),
        table(value_of(rig.context().table<Object>(family[0].program, "object"))),
        list(value_of(rig.context().draw_list(family[0].program, table, Order::any))) {
    pipelines = {family[0], family[1], rig.pipeline(family[0].program)};
    for (std::uint32_t id = 0; id < row_count; ++id) {
      rows.push_back(value_of(table.insert({id})));
      ids.push_back(id);
    }
    for (std::uint32_t id = 0; id < material_count; ++id) {
      materials.push_back(value_of(rig.context().material(
          family[0].program, {{"albedo", textures[id % texture_count]}}, Surface{id})));
    }
  }

  /// Two programs for a colour pass, and one for a shadow pass.
  static std::vector<Shaders> shaders(bool has_materials, std::uint32_t material_size) {
    std::vector<Part> surface;
    if (has_materials) {
      surface = {uniform_block("material", material_slot, material_size),
                 sampled_texture("albedo", albedo_slot)};
    }
    return {{{object_part}, surface}, {{camera_part, object_part}, surface}, {{object_part}}};
  }

  [[nodiscard]] vk::DrawPipeline pipeline(std::uint32_t index) const {
    return {pipelines[index].program, pipelines[index].handle};
  }
  [[nodiscard]] vk::DrawPipeline shadow() const { return {family[2].program, family[2].handle}; }
  /// Every two in turn share their indices.
  [[nodiscard]] vk::DrawGeometry geometry(std::uint32_t index) const {
    return vk::DrawGeometry()
        .vertex_buffer(1, vertices, 4ULL * index)
        .index_buffer(indices, VK_INDEX_TYPE_UINT16, 2ULL * (index / 2));
  }
  [[nodiscard]] vk::Material material(std::uint32_t index) const {
    return materials.empty() ? vk::Material() : materials[index];
  }

  void insert(const Look& look) {
    model.emplace_back(
        value_of(list.insert(pipeline(look.pipeline), geometry(look.geometry), meshes[look.mesh],
                             rows[look.row], material(look.material))),
        look);
  }
  void erase(std::size_t draw) {
    value_of(list.erase(model[draw].first));
    model[draw] = model.back();
    model.pop_back();
  }
  /// Each of `count` draws has a row to itself, and differs in all from the one before.
  void fill(std::uint32_t count) {
    const auto kinds = static_cast<std::uint32_t>(std::max<std::size_t>(materials.size(), 1));
    for (std::uint32_t i = 0; i < count; ++i)
      insert({i % 2, i % 5, i % 3, i * 11 % count, i % kinds});
  }

  void record(vk::Recorder& pass) const {
    pass.use(pipelines[1].program);
    pass.set(Camera{7});
    pass.draw(list);
  }
  /// Uploads and draws the list, which must give just what the model has.
  Outcome frame() {
    Outcome seen = rig.frame([&](vk::Recorder& pass) {
      pass.upload(list);
      record(pass);
    });
    expect_drawn(seen);
    return seen;
  }

  void expect_drawn(const Outcome& seen) const {
    using Facts = std::array<std::uint64_t, 7>;
    std::vector<Facts> expected;
    for (const auto& [handle, look] : model) {
      const bool is_indexed = meshes[look.mesh].source == Mesh::Source::indices;
      expected.push_back(
          {ids[look.row], rig.driver.id_of(pipelines[look.pipeline].handle), 4ULL * look.geometry,
           is_indexed ? 2ULL * (look.geometry / 2) : 0, look.mesh, look.material,
           materials.empty() ? 0 : rig.driver.id_of(textures[look.material % texture_count].view)});
    }
    std::vector<Facts> drawn;
    const auto views = materials.empty() ? std::vector<fake::Id>(seen.draws.size())
                                         : objects_in(seen, albedo_slot);
    for (const fake::Draw& draw : seen.draws) {
      drawn.push_back(
          {id_in(draw, "object"), draw.pipeline, draw.vertex_buffers.at(1).offset,
           draw.mesh.source == Mesh::Source::indices ? draw.index_buffer.offset : 0,
           static_cast<std::uint64_t>(std::ranges::find(meshes, draw.mesh) - meshes.begin()),
           materials.empty() ? 0 : id_in(draw, "material"), views[drawn.size()]});
    }
    std::ranges::sort(expected);
    std::ranges::sort(drawn);
    EXPECT_EQ(drawn, expected);
    EXPECT_EQ(seen.result->draws, model.size());
  }

  /// How many calls the model's draws should take.
  [[nodiscard]] std::size_t calls() const {
    const fake::Config& device = rig.driver.config();
    std::set<std::array<std::uint32_t, 4>> groups;
    for (const auto& [handle, look] : model) {
      const std::uint32_t texture = device.max_bindless != 0 ? 0 : look.material % texture_count;
      groups.insert({look.pipeline, look.geometry, binds_materials ? look.material : texture,
                     device.features.multiDrawIndirect == VK_TRUE ? look.mesh / 3 : look.mesh});
    }
    return groups.size();
  }

  Rig& rig;
  bool binds_materials;
  std::vector<Pipeline> family;
  vk::Table<Object> table;
  vk::DrawList list;
  std::vector<Pipeline> pipelines;
  VkBuffer vertices = rig.driver.create_buffer(fake::Bytes(8192));
  VkBuffer indices = rig.driver.create_buffer(fake::Bytes(8192));
  std::array<vk::Texture, texture_count> textures{rig.texture(), rig.texture(), rig.texture()};
  std::vector<vk::Material> materials;
  std::vector<RowHandle> rows;
  Ids ids;
  std::vector<std::pair<DrawHandle, Look>> model;

 private:
  static std::vector<BlockDeclaration> blocks(bool has_materials, Route route,
                                              Route surface_route) {
    std::vector declared{per_frame<Camera>("camera"), per_draw<Object>("object", route)};
    if (has_materials) declared.push_back(per_material<Surface>("material", surface_route));
    return declared;
  }
};

std::size_t count_of(const Outcome& seen, std::string_view command) {
  return static_cast<std::size_t>(std::ranges::count(seen.commands, command, &fake::Command::name));
}

/// By whether the device has bindless textures and multi-draw indirect, and the draws materials.
class GroupedLists : public testing::TestWithParam<std::tuple<bool, bool, bool>> {
 protected:
  [[nodiscard]] static fake::Config device() {
    fake::Config config = std::get<0>(GetParam()) ? bindless_device() : unmappable_device();
    config.features = std::get<1>(GetParam()) ? indirect_features : VkPhysicalDeviceFeatures{};
    return config;
  }

  std::uint32_t material_count = std::get<2>(GetParam()) ? 7 : 0;
};
INSTANTIATE_TEST_SUITE_P(On, GroupedLists,
                         testing::Combine(testing::Bool(), testing::Bool(), testing::Bool()));

TEST_P(GroupedLists, BindEachStateOnceAndCostByTheirGroupsAndEdits) {
  Rig rig(device());
  Scene scene(rig, 900, material_count);
  scene.fill(900);
  const Outcome first = scene.frame();
  const Outcome still = scene.frame();
  EXPECT_EQ(ids_in(still, "object"), ids_in(first, "object"));
  EXPECT_EQ(still.result->draw_calls, scene.calls());
  EXPECT_EQ(count_of(still, "vkCmdBindPipeline"), 2);
  EXPECT_EQ(count_of(still, "vkCmdBindVertexBuffers"), 2 * 5);
  EXPECT_EQ(count_of(still, "vkCmdBindIndexBuffer"), 2 * 3);
  EXPECT_EQ(still.result->bytes_uploaded, 0);
  EXPECT_LE(still.result->bytes_used, 16) << "the camera's";

  scene.erase(450);
  scene.insert({1, 1, 1, 5, 0});
  value_of(scene.table.set(scene.rows[9], {scene.ids[9] = 9000}));
  EXPECT_LE(scene.frame().result->bytes_uploaded, 5 * sizeof(Object));
}

TEST_P(GroupedLists, KeepAThousandGroupsInAFewBuffers) {
  Rig rig(device());
  Scene scene(rig, 1000, material_count);
  for (std::uint32_t i = 0; i < 1000; ++i) scene.insert({i % 2, i / 2, i % 3, i, 0});
  const Outcome seen = scene.frame();
  EXPECT_EQ(seen.result->draw_calls, 1000);
  EXPECT_LE(count_of(seen, "vkCmdCopyBuffer"), 3);
  EXPECT_LE(rig.context().statistics().pages, 8);
}

/// Makes one edit of any kind. Draws come more often than they go while the scene `grows`.
void edit_at_random(Scene& scene, std::mt19937& dice, bool grows) {
  const auto below = [&](std::size_t end) {
    return static_cast<std::uint32_t>(dice() % std::max<std::size_t>(end, 1));
  };
  const Look look{below(3), below(1 + below(4)), below(1 + below(4)), below(scene.rows.size()),
                  below(scene.materials.size())};
  const std::uint32_t kind = below(100);
  if (scene.model.empty() || kind < (grows ? 60U : 5U)) return scene.insert(look);
  const std::size_t index = below(scene.model.size());
  if (kind < 70) return scene.erase(index);
  auto& [handle, old] = scene.model[index];
  const auto replace = [&, from = old](std::uint32_t Look::*part, const auto& value_at) {
    std::uint32_t count = 0;
    for (auto& [any, each] : scene.model) {
      if (each.*part != from.*part) continue;
      each.*part = look.*part;
      ++count;
    }
    EXPECT_EQ(value_of(scene.list.replace(value_at(from.*part), value_at(look.*part))), count);
  };
  if (kind < 80) {
    value_of(scene.list.set(handle, scene.pipeline(look.pipeline), scene.geometry(look.geometry),
                            meshes[look.mesh], scene.rows[look.row],
                            scene.material(look.material)));
    old = look;
  } else if (kind < 88) {
    value_of(scene.list.set(handle, meshes[look.mesh], scene.rows[look.row],
                            scene.material(look.material)));
    old = {old.pipeline, old.geometry, look.mesh, look.row, look.material};
  } else if (kind < 97) {
    value_of(scene.table.set(scene.rows[look.row], {scene.ids[look.row] += 1000}));
  } else if (kind == 97) {
    replace(&Look::pipeline, [&](std::uint32_t at) { return scene.pipeline(at); });
  } else if (kind == 98) {
    replace(&Look::geometry, [&](std::uint32_t at) { return scene.geometry(at); });
  } else {
    replace(&Look::material, [&](std::uint32_t at) { return scene.material(at); });
  }
}

TEST_P(GroupedLists, FollowRandomEditsAsAPlainModelDoes) {
  for (std::uint32_t seed = 0; seed < 8 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    // Odd seeds bind each material. From 4 on there are more rows than a descriptor spans, and from
    // 6 on they are on a route that is walked.
    fake::Config config = device();
    if (seed >= 4) config.limits.maxStorageBufferRange = 16384;
    Rig rig(config, pages_of(16384));
    Scene scene(rig, 450, material_count, seed >= 6 ? Route::dynamic : Route::automatic,
                seed % 2 == 1 ? Route::dynamic : Route::batch);
    std::mt19937 dice(seed);
    for (std::uint32_t frame = 0; frame < 40 && !HasFailure(); ++frame) {
      SCOPED_TRACE(frame);
      for (auto rest = dice() % (frame % 3 == 0 ? 120 : 6); rest != 0; --rest)
        edit_at_random(scene, dice, frame % 24 < 14);
      if (dice() % 5 == 0) rig.frame([&](vk::Recorder& pass) { pass.upload(scene.table); });
      if (dice() % 5 == 0) {
        const vk::Frame abandoned = rig.begin_frame();
        value_of(rig.discard(abandoned, [&](vk::Recorder& pass) { pass.upload(scene.list); }));
        value_of(abandoned.abandon());
        continue;
      }
      const Outcome seen = scene.frame();
      if (seed < 4) {
        EXPECT_EQ(seen.result->draw_calls, scene.calls());
      }
      std::set<std::uint32_t> pipelines;
      for (const auto& [handle, look] : scene.model) pipelines.insert(look.pipeline);
      EXPECT_EQ(count_of(seen, "vkCmdBindPipeline"), pipelines.size());
      EXPECT_EQ(scene.list.size(), scene.model.size());
    }
  }
}

TEST_P(GroupedLists, HaveAnOrderThatDependsOnlyOnTheCalls) {
  // Both live at once, so that their addresses differ.
  std::array<Rig, 2> rigs{Rig(device()), Rig(device())};
  std::array<Scene, 2> scenes{Scene(rigs[0], 99, material_count),
                              Scene(rigs[1], 99, material_count)};
  std::array dice{std::mt19937(1), std::mt19937(1)};
  for (int frame = 0; frame < 4; ++frame) {
    for (std::size_t i = 0; i < 200; ++i) edit_at_random(scenes[i % 2], dice[i % 2], true);
    EXPECT_EQ(ids_in(scenes[0].frame(), "object"), ids_in(scenes[1].frame(), "object"));
  }
}

TEST_P(GroupedLists, ServeAShadowPassWithOtherPipelines) {
  Rig rig(device());
  Scene scene(rig, 210, material_count);
  scene.fill(210);
  scene.insert({2, 9, 0, 0, 0});
  scene.frame();
  std::vector<VkPipeline> asked;
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    pass.draw(scene.list, [&](VkPipeline own) {
      asked.push_back(own);
      return own != scene.pipelines[2].handle ? scene.shadow() : vk::DrawPipeline();
    });
  });
  EXPECT_THAT(asked, testing::ElementsAre(scene.pipelines[0].handle, scene.pipelines[1].handle,
                                          scene.pipelines[2].handle));
  EXPECT_THAT(ids_in(seen, "object"), testing::UnorderedElementsAreArray(scene.ids));
  EXPECT_EQ(count_of(seen, "vkCmdBindPipeline"), 1);
  EXPECT_EQ(seen.draws.back().pipeline, rig.driver.id_of(scene.family[2].handle));
  EXPECT_EQ(seen.result->draws, 210);
  EXPECT_EQ(seen.result->draw_calls, scene.calls() - 1);
  EXPECT_LE(seen.result->bytes_used, 256) << "what stands in for a buffer that it does not read";
}

TEST_P(GroupedLists, FollowAReloadThatMovesTheirRowsAndMaterials) {
  Rig rig(device());
  Scene scene(rig, 60, material_count);
  scene.fill(60);
  scene.frame();
  std::vector<std::vector<std::vector<std::uint32_t>>> spirv;
  std::vector<vk::ProgramCode> code;
  for (Shaders& shaders : Scene::shaders(material_count != 0, 32)) {
    shaders.vertex.back() = uniform_block("object", object_slot, 48);
    const auto& stages = spirv.emplace_back(compile_stages(shaders));
    code.push_back({DrawnBy::ferry, {stages.begin(), stages.end()}});
  }
  const auto next = value_of(rig.context().reload_family(scene.family[0].program, code));
  for (std::uint32_t i = 0; i < 2; ++i) {
    scene.frame();
    const vk::DrawPipeline before = scene.pipeline(i);
    scene.pipelines[i] = rig.pipeline(next[i]);
    EXPECT_EQ(value_of(scene.list.replace(before, scene.pipeline(i))), 30);
    EXPECT_EQ(value_of(scene.list.replace(before, scene.pipeline(i))), 0);
  }
  const Outcome seen = scene.frame();
  EXPECT_EQ(seen.result->draw_calls, scene.calls());
  EXPECT_EQ(words_in(seen.draws[0], "object").size(), 12);
}

TEST_P(GroupedLists, DrawRowsThatWereUploadedWithoutThem) {
  Rig rig(device());
  Scene scene(rig, 60, material_count);
  scene.fill(60);
  scene.frame();
  value_of(scene.table.set(scene.rows[3], {scene.ids[3] = 300}));
  scene.expect_drawn(rig.frame([&](vk::Recorder& pass) {
    pass.upload(scene.table);
    scene.record(pass);
  }));
  EXPECT_EQ(scene.frame().result->draw_calls, scene.calls());

  // From here on, only the table's own buffer can be trusted to have the rows.
  const VkDescriptorBufferInfo rows =
      value_of(scene.table.buffer(rig.begin_frame(), HostUse::may_write));
  for (const fake::Draw& draw : scene.frame().draws) {
    ASSERT_TRUE(std::ranges::any_of(draw.descriptors, [&](const auto& each) {
      return each.second.object == rig.driver.id_of(rows.buffer);
    }));
  }
}

TEST_P(GroupedLists, LeaveTheValuesAndNoPipelineInAnyKindOfBatch) {
  Rig rig(device());
  Scene scene(rig, 30, material_count);
  scene.fill(30);
  scene.frame();
  const auto draw_own = [&](vk::Recorder& pass, std::uint32_t id) {
    scene.pipelines[1].use(pass);
    pass.vertex_buffer(1, scene.vertices, 400);
    if (material_count != 0) pass.set(scene.materials[1]);
    pass.draw(triangle, Object{id});
  };
  for (const auto batch : {std::optional<Order>(), {Order::as_given}, {Order::any}}) {
    Outcome seen = rig.frame([&](vk::Recorder& pass) {
      if (batch) pass.begin_batch(*batch);
      pass.use(scene.family[0].program);
      pass.set(Camera{7});
      draw_own(pass, 100);
      pass.draw(scene.list);
      draw_own(pass, 101);
    });
    ASSERT_EQ(seen.draws.size(), 32);
    for (const auto& [draw, id] :
         {std::pair(seen.draws.front(), 100U), {seen.draws.back(), 101U}}) {
      EXPECT_EQ(std::tuple(id_in(draw, "object"), id_in(draw, "camera"), draw.pipeline,
                           draw.vertex_buffers.at(1).offset),
                std::tuple(id, 7U, rig.driver.id_of(scene.pipelines[1].handle), 400U));
    }
    seen.draws = {seen.draws.begin() + 1, seen.draws.end() - 1};
    seen.result->draws -= 2;
    scene.expect_drawn(seen);
  }
  const auto draw_on = [&](vk::Recorder& pass) {
    scene.record(pass);
    pass.draw(triangle, Object{1});
  };
  expect_error(rig.record(rig.begin_frame(), draw_on).result, ErrorCode::wrong_order,
               {"use()", "pipeline"});
}

TEST_P(GroupedLists, SkipOnlyTheGroupsThatLackAValue) {
  Rig rig(device());
  Scene scene(rig, 60, material_count);
  scene.fill(60);
  RecordCounts counts;
  const Outcome seen = rig.record(rig.begin_frame(), [&](vk::Recorder& pass) {
    pass.upload(scene.list);
    pass.draw(scene.list);
    counts = pass.counts();
  });
  expect_error(seen.result, ErrorCode::missing_value, {"camera"});
  EXPECT_EQ(seen.draws.size(), 30);
  EXPECT_EQ(counts.draws, 30);
  EXPECT_EQ(counts.draws_skipped, 30);
}

TEST(GroupedList, WithoutPipelinesGroupsUnderTheRecordersState) {
  Rig rig({.features = indirect_features});
  Scene scene(rig, 90, 6);
  for (std::uint32_t i = 0; i < 90; ++i) {
    // Every tenth takes the recorder's material.
    const Look look{.mesh = i / 7 % 3, .row = i, .material = i % 10 == 0 ? 4 : i % 6};
    const vk::Material material = i % 10 == 0 ? vk::Material() : scene.materials[look.material];
    scene.model.emplace_back(
        value_of(scene.list.insert(meshes[look.mesh], scene.rows[i], material)), look);
  }
  Outcome seen = rig.frame([&](vk::Recorder& pass) {
    pass.upload(scene.list);
    scene.pipelines[0].use(pass);
    pass.vertex_buffer(1, scene.vertices);
    pass.index_buffer(scene.indices, VK_INDEX_TYPE_UINT16);
    pass.set(scene.materials[4]);
    pass.draw(scene.list);
    pass.draw(triangle, Object{100});
  });
  EXPECT_EQ(seen.result->draw_calls, texture_count + 2);
  EXPECT_EQ(id_in(seen.draws.back(), "object"), 100);
  seen.draws.pop_back();
  --seen.result->draws;
  scene.expect_drawn(seen);

  expect_error(scene.list.insert(scene.pipeline(0), {}, triangle, scene.rows[0]),
               ErrorCode::invalid_argument, {"the recorder's pipelines"});
  const auto choose = [&](vk::Recorder& pass) {
    pass.draw(scene.list, [&](VkPipeline) { return scene.shadow(); });
  };
  expect_error(rig.record(rig.begin_frame(), choose).result, ErrorCode::invalid_argument,
               {"no pipelines"});
}

TEST(GroupedList, RefusesWhatItCouldNotDrawAndChangesNothing) {
  Rig rig(bindless_device());
  Scene scene(rig, 4, 0);
  scene.fill(4);
  vk::DrawList& list = scene.list;
  const RowHandle row = scene.rows[0];
  const auto refused = [](const auto& result, const char* words) {
    expect_error(result, ErrorCode::invalid_argument, {words});
  };
  const Pipeline foreign = rig.object_program(Route::batch);
  const vk::DrawPipeline own = scene.pipeline(0);
  refused(list.insert(vk::DrawPipeline(), {}, triangle, row), "no program");
  refused(list.insert(vk::DrawPipeline(scene.family[0].program, VK_NULL_HANDLE), {}, triangle, row),
          "null pipeline");
  refused(list.replace(own, vk::DrawPipeline(foreign.program, foreign.handle)), "another family");
  refused(list.insert(own, vk::DrawGeometry().vertex_buffer(3, VK_NULL_HANDLE), triangle, row),
          "null vertex buffer at binding 3");
  refused(list.set(scene.model[0].first, own, {}, meshes[0], row), "no index buffer");
  refused(list.replace(scene.geometry(0), vk::DrawGeometry()), "no index buffer");
  refused(list.insert(triangle, row), "their own pipelines");
  const DrawHandle bare = value_of(list.insert(own, {}, triangle, row));
  refused(list.set(bare, meshes[0], row), "no index buffer");
  value_of(list.erase(bare));
  expect_error(list.set(bare, own, {}, triangle, row), ErrorCode::stale_handle);
  expect_error(scene.table.erase(row), ErrorCode::wrong_order, {"draw list"});
  auto ordered = value_of(rig.context().draw_list(scene.family[0].program, scene.table));
  refused(ordered.insert(own, {}, triangle, row), "Order::any");
  scene.frame();

  const auto result_of = [&](const Rig::Body& body) {
    return rig.record(rig.begin_frame(), body).result;
  };
  value_of(list.replace(own, scene.pipeline(2)));
  expect_error(result_of([&](vk::Recorder& pass) { scene.record(pass); }),
               ErrorCode::upload_pending, {"draw list"});
  expect_error(rig.context().gpu_draw_list(list), ErrorCode::unsupported, {"Order::any"});
  expect_error(result_of([&](vk::Recorder& pass) { pass.bind("all", list); }),
               ErrorCode::unsupported, {"Order::any"});

  const auto mixed =
      rig.family({{{object_part}}, {.compute = {object_part}}}, {per_draw<Object>("object")});
  auto table = value_of(rig.context().table<Object>(mixed[0].program, "object"));
  refused(value_of(rig.context().draw_list(mixed[0].program, table, Order::any))
              .insert(vk::DrawPipeline(mixed[1].program, mixed[1].handle), {}, triangle,
                      value_of(table.insert({0}))),
          "compute program");
}

TEST(GroupedList, ClosesItsGapsAtTheDevicesLimitAndSaysWhenThatIsNotEnough) {
  fake::Config config = bindless_device();
  config.limits.maxStorageBufferRange = 16384;  // 2,048 links
  Rig rig(config, pages_of(16384));
  Scene scene(rig, 1, 1);
  for (std::uint32_t size = 64; size <= 2048; size *= 2) {
    while (scene.model.size() < size) scene.insert({});
    EXPECT_EQ(scene.frame().result->draw_calls, 1);
  }
  scene.erase(0);
  scene.insert({.mesh = 1});
  expect_error(
      rig.record(rig.begin_frame(), [&](vk::Recorder& pass) { pass.upload(scene.list); }).result,
      ErrorCode::limit_exceeded, {"2049 slots", "2048"});
  scene.erase(scene.model.size() - 1);
  scene.frame();
}

}  // namespace
}  // namespace ferry::test::grouped_lists_test
