// What draw lists and material tables cost, and what they refuse.
#include <gmock/gmock.h>

#include "strict/listed_rows.hpp"

namespace ferry::test::lists_test {
namespace {

using testing::HasSubstr;

vk::Material material(Rig& rig, const Pipeline& pipeline, std::uint32_t id, vk::Texture texture) {
  return value_of(rig.context().material(pipeline.program, {{"albedo", texture}}, Surface{id}));
}

TEST(DrawLists, AFrameCostsItsEditsAndNotItsLength) {
  Rig rig({.features = indirect_features});
  ListedRows listed(rig, rig.object_program(Route::automatic), 3000);
  Ids ids;
  for (std::uint32_t i = 0; i < 3000; ++i) {
    ids.push_back(i < 2048 ? i : 2999 - (i - 2048));
    listed.add(ids.back());
  }
  EXPECT_EQ(ids_in(rig.frame(listed.body()), "object"), ids);

  const Outcome still = rig.frame(listed.body());
  EXPECT_EQ(ids_in(still, "object"), ids);
  EXPECT_EQ(still.result->draw_calls, 2);
  EXPECT_EQ(still.total("vkCmdDraw"), 2048);
  EXPECT_EQ(still.result->bytes_used + still.result->bytes_uploaded, 0);

  value_of(listed.table.set(listed.rows[5], {9000}));
  value_of(listed.list.erase(listed.draws[2500]));
  ids[5] = 9000;
  ids.erase(ids.begin() + 2500);
  const Outcome edited = rig.frame(listed.body());
  EXPECT_EQ(ids_in(edited, "object"), ids);
  EXPECT_EQ(edited.result->bytes_uploaded, listed.table.stride() + 24);
}

TEST(DrawLists, RefuseWhatWouldReadStaleData) {
  Rig rig({.features = indirect_features});
  ListedRows listed(rig, rig.material_program(Route::automatic), 3);
  const vk::Texture texture = rig.texture();
  listed.add(0, material(rig, listed.pipeline, 1, texture));
  const auto draw = [&] {
    return rig
        .record(rig.begin_frame(),
                [&](vk::Recorder& pass) {
                  listed.pipeline.use(pass);
                  pass.draw(listed.list);
                })
        .result;
  };
  expect_error(draw(), ErrorCode::upload_pending, {"draw list", "object"});
  rig.frame(listed.body());
  value_of(draw());
  value_of(listed.table.set(listed.rows[0], {7}));
  expect_error(draw(), ErrorCode::upload_pending, {"table 'object'"});

  rig.frame(listed.body());
  listed.add(1, material(rig, listed.pipeline, 2, texture));
  const vk::Frame abandoned = rig.begin_frame();
  value_of(rig.discard(abandoned, listed.body()));
  value_of(abandoned.abandon());
  expect_error(draw(), ErrorCode::upload_pending);
  EXPECT_EQ(ids_in(rig.frame(listed.body()), "material"), (Ids{1, 2}));

  expect_error(listed.table.erase(listed.rows[1]), ErrorCode::wrong_order, {"row 1", "draw list"});
  value_of(listed.list.erase(listed.draws[1]));
  value_of(listed.table.erase(listed.rows[1]));
  expect_error(listed.list.erase(listed.draws[1]), ErrorCode::stale_handle);
  expect_error(listed.list.insert(triangle, listed.rows[1]), ErrorCode::stale_handle);
  expect_error(
      listed.list.insert(triangle, listed.rows[2],
                         material(rig, rig.material_program(Route::automatic), 3, texture)),
      ErrorCode::invalid_argument, {"another family"});
  EXPECT_EQ(listed.list.size(), 1);
  value_of(listed.table.erase(listed.rows[2]));

  listed.list = value_of(rig.context().draw_list(listed.pipeline.program, listed.table));
  value_of(listed.table.erase(listed.rows[0]));
}

TEST(DrawLists, ServeBothProgramsAcrossAReload) {
  Rig rig(bindless_device());
  ListedRows listed(rig, rig.material_program(Route::automatic), 40);
  const vk::Texture texture = rig.texture();
  for (std::uint32_t i = 0; i < 40; ++i)
    listed.add(39 - i, material(rig, listed.pipeline, 100 + i, texture));
  rig.frame(listed.body());
  const auto stages = compile_stages(
      {{uniform_block("object", object_slot)},
       {uniform_block("material", material_slot, 32), sampled_texture("albedo", {2, 3})}});
  const Pipeline next = rig.pipeline(
      value_of(rig.context().reload(listed.pipeline.program, {stages.begin(), stages.end()})));
  // Returns whether it walked the list, which takes links of the frame's.
  const auto walks = [&](const Pipeline& pipeline) {
    const Outcome seen = rig.frame([&](vk::Recorder& pass) {
      pipeline.use(pass);
      pass.draw(listed.list);
    });
    EXPECT_EQ(ids_in(seen, "material"), sequence(100, 40));
    EXPECT_EQ(id_in(seen.draws[0], "object"), 39);
    return seen.result->bytes_used != 0;
  };
  EXPECT_FALSE(walks(listed.pipeline));
  EXPECT_TRUE(walks(next));
  rig.frame([&](vk::Recorder& pass) { pass.upload(listed.list); });
  EXPECT_TRUE(walks(listed.pipeline));
  EXPECT_FALSE(walks(next));
}

TEST(GpuDrawLists, RefuseWhatIsNotOneCallOrWasNotWritten) {
  Rig rig({.features = indirect_features});
  ListedRows listed(rig, rig.material_program(Route::automatic), 2);
  listed.add(0, material(rig, listed.pipeline, 1, rig.texture()));
  auto chosen = value_of(rig.context().gpu_draw_list(listed.list));
  const Part fitting{
      {0, 0}, "buffer Chosen { uint count; Draw draws[]; } chosen", "chosen.count++"};
  const Pipeline picker = rig.program({.compute = {fitting, row_list("other", {0, 1})}}, {});
  VkBuffer other = rig.buffer_of(Surface{1});
  const auto frame = [&](std::string_view block) {
    return rig.record(rig.begin_frame(), [&](vk::Recorder& pass) {
      pass.upload(listed.list);
      picker.use(pass);
      pass.bind("other", vk::Buffer{other});
      if (!block.empty()) pass.dispatch_into(chosen, block, {});
      listed.pipeline.use(pass);
      pass.draw(chosen);
    });
  };
  expect_error(frame("").result, ErrorCode::upload_pending, {"dispatch_into"});
  expect_error(frame("other").result, ErrorCode::type_mismatch, {"other", "uint count"});
  // The fake GPU runs no shader, so the commands stay zeros and only the dispatch shows.
  EXPECT_EQ(frame("chosen").draws.size(), 1);
  value_of(frame("").result);
  value_of(rig.begin_frame().abandon());
  expect_error(frame("").result, ErrorCode::upload_pending, {"abandoned"});

  value_of(frame("chosen").result);
  listed.add(1, material(rig, listed.pipeline, 2, rig.texture()));
  expect_error(frame("").result, ErrorCode::upload_pending, {"changed"});
  expect_error(frame("chosen").result, ErrorCode::unsupported, {"different bindings"});
  value_of(listed.list.set(listed.draws[1], triangle, listed.rows[1]));
  expect_error(frame("chosen").result, ErrorCode::missing_value, {"'material'"});

  Rig plain;
  expect_error(
      plain.context().gpu_draw_list(ListedRows(plain, plain.object_program(Route::batch), 0).list),
      ErrorCode::unsupported, {"drawIndirectFirstInstance"});
}

TEST(MaterialTables, TakeMoreMaterialsThanTheArrayHoldsAndGoWithTheLast) {
  fake::Config config = bindless_device();
  config.max_bindless = 300;
  Rig rig(config, {.memory = {.idle_frames = 0}});
  const Pipeline pipeline = rig.material_program(Route::automatic);
  EXPECT_THAT(pipeline.program.routes()[0].reason, HasSubstr("bindless"));
  // Its texture goes while it lives, and the table grows past it.
  const vk::Texture gone = rig.texture();
  std::vector materials{material(rig, pipeline, 0, gone)};
  rig.driver.destroy(gone.view);
  const std::array textures{rig.texture(), rig.texture(), rig.texture()};
  for (std::uint32_t id = 1; id <= 900; ++id)
    materials.push_back(material(rig, pipeline, id, textures[id % 3]));
  for (int time = 0; time < 2; ++time) {
    const Outcome seen = rig.frame([&](vk::Recorder& pass) {
      pipeline.use(pass);
      pass.batch([&](vk::Batch& batch) {
        for (std::uint32_t id = 1; id <= 900; ++id) batch.draw(triangle, materials[id], Object{id});
      });
    });
    EXPECT_EQ(ids_in(seen, "material"), sequence(1, 900));
    const auto views = objects_in(seen, albedo_slot);
    for (std::uint32_t id = 1; id <= 900; ++id)
      ASSERT_EQ(views[id - 1], rig.driver.id_of(textures[id % 3].view));
  }
  materials.clear();
  for (int frame = 0; frame < 3; ++frame) static_cast<void>(rig.begin_frame(0));
  EXPECT_EQ(rig.context().statistics().pages, 0);
  EXPECT_EQ(rig.context().statistics().descriptor_pools, 0);
}

TEST(MaterialTables, ReuseARowAtOnceOnlyIfNoRecorderCouldHaveDrawnIt) {
  Rig rig(bindless_device());
  const Pipeline pipeline = rig.material_program(Route::automatic);
  const vk::Texture texture = rig.texture();
  vk::Material edited = material(rig, pipeline, 0, texture);
  // Only the inlined lane sees these, and each is dropped before the next is made.
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    pipeline.use(pass);
    pass.batch([&](vk::Batch& batch) {
      batch.draw(triangle, edited, Object{0});
      for (std::uint32_t id = 1; id < 9; ++id)
        batch.draw(triangle, material(rig, pipeline, id, texture), Object{id});
    });
  });
  EXPECT_EQ(ids_in(seen, "material"), sequence(0, 9));
  const std::uint64_t bytes = rig.context().statistics().page_bytes;
  for (std::uint32_t id = 1; id < 500; ++id) value_of(edited.set(Surface{id}));
  EXPECT_EQ(rig.context().statistics().page_bytes, bytes);
}

/// By the size of the block: Object is copied as it is into the first, and repacked into the
/// second.
using ScatteredEdits = testing::TestWithParam<std::uint32_t>;
INSTANTIATE_TEST_SUITE_P(Of, ScatteredEdits, testing::Values(80, 44));

TEST_P(ScatteredEdits, TakeTurnsBetweenBuffersUnlessAShaderWrites) {
  Rig rig({.memory_types = {{mapped_video, 0}}});
  ListedRows listed(rig, rig.object_program(Route::batch, GetParam()), 255);
  Ids ids = sequence(0, 255);
  for (const std::uint32_t row : ids) listed.add(row);
  std::uint32_t next_id = 1000;
  const auto edit = [&](std::uint32_t step) {
    std::vector<RowHandle> handles;
    std::vector<Object> values;
    for (std::uint32_t row = next_id % step; row < 255; row += step) {
      handles.push_back(listed.rows[row]);
      values.push_back({ids[row] = next_id++});
    }
    value_of(listed.table.set_each(handles, values));
  };
  const std::vector<Object> two(2, Object{7});
  expect_error(listed.table.set_each(listed.rows, two), ErrorCode::invalid_argument,
               {"255", "2 values"});
  expect_error(listed.table.set_each(std::array{RowHandle{}, listed.rows[1]}, two),
               ErrorCode::stale_handle);
  EXPECT_EQ(value_of(listed.table.get(listed.rows[1])).id, 1);
  // Returns whether the frame had a copy command.
  const auto copies = [&](std::uint32_t step) {
    edit(step);
    const Outcome seen = rig.frame(listed.body());
    EXPECT_EQ(ids_in(seen, "object"), ids);
    return seen.total("vkCmdCopyBuffer") != 0;
  };
  for (int frame = 0; frame < 12; ++frame) {
    const bool is_calm = frame % 5 == 4;
    EXPECT_EQ(copies(is_calm ? 100 : 5), is_calm) << frame;
  }

  // A copy and then a turn, both abandoned.
  const vk::Frame abandoned = rig.begin_frame();
  for (const std::uint32_t step : {100U, 3U}) {
    edit(step);
    value_of(rig.discard(abandoned, listed.body()));
  }
  value_of(abandoned.abandon());
  for (int frame = 0; frame < 4; ++frame) copies(7);
  for (int frame = 0; frame < 4; ++frame) copies(2);  // more than a buffer keeps a log of

  for (int frame = 0; frame < 128; ++frame) static_cast<void>(rig.begin_frame());
  EXPECT_EQ(rig.context().statistics().pages, 2) << "the table's and the list's";

  value_of(listed.table.buffer(rig.begin_frame(), HostUse::may_write));
  for (int frame = 0; frame < 4; ++frame) EXPECT_TRUE(copies(5));
}

TEST(SpareBuffers, GiveWayToATableThatNeedsTheRoom) {
  constexpr std::uint32_t table_bytes = 1024 * sizeof(Object);
  Rig rig(
      {.memory_types = {{VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                         0}}},
      {.memory = {.budget_bytes = table_bytes * 11 / 4, .first_page_bytes = 4096}});
  const Pipeline pipeline = rig.object_program(Route::batch);
  ListedRows first(rig, pipeline, 1024);
  for (std::uint32_t frame = 0; frame < 4; ++frame) {
    for (std::uint32_t row = 0; row < 1024; row += 25)
      value_of(first.table.set(first.rows[row], {frame}));
    const vk::Frame now = rig.begin_frame(1);
    value_of(rig.record(now, [&](vk::Recorder& pass) { pass.upload(first.table); }).result);
    value_of(first.table.buffer(now, HostUse::only_reads));
  }
  EXPECT_GE(rig.context().statistics().page_bytes, 2 * table_bytes);
  ListedRows second(rig, pipeline, 1024);
  rig.frame([&](vk::Recorder& pass) { pass.upload(second.table); }, 0);
}

TEST(MaterialTables, TakeTheTexturesOfAnyBlocksSet) {
  Rig rig(bindless_device());
  const Pipeline pipeline = rig.program(
      {{uniform_block("object", object_slot)},
       {uniform_block("tint", {0, 0}), uniform_block("material", material_slot),
        sampled_texture("albedo", albedo_slot)}},
      {per_material<Tint>("tint"), per_material<Surface>("material"), per_draw<Object>("object")});
  EXPECT_THAT(pipeline.program.routes()[1].reason, HasSubstr("bindless"));
}

TEST(MaterialTables, AnotherContextsMaterialIsRefusedInTheMiddleOfALoop) {
  Rig first(bindless_device());
  Rig second(bindless_device());
  std::vector<vk::Material> materials;
  const auto draw_all = [&](Rig& rig, const Pipeline& pipeline) {
    return rig
        .record(rig.begin_frame(),
                [&](vk::Recorder& pass) {
                  pipeline.use(pass);
                  pass.batch([&](vk::Batch& batch) {
                    for (const vk::Material& each : materials)
                      batch.draw(triangle, each, Object{1});
                  });
                })
        .result;
  };
  const Pipeline foreign = first.material_program(Route::automatic);
  const Pipeline own = second.material_program(Route::automatic);
  for (std::uint32_t id = 0; id < 2; ++id)
    materials.push_back(material(first, foreign, id, first.texture()));
  value_of(draw_all(first, foreign));
  materials[0] = material(second, own, 3, second.texture());
  expect_error(draw_all(second, own), ErrorCode::invalid_argument, {"another family"});

  materials[1] = material(second, own, 4, second.texture());
  value_of(draw_all(second, own));
  const vk::Material taken = std::move(materials[1]);
  expect_error(draw_all(second, own), ErrorCode::invalid_argument, {"empty"});
}

}  // namespace
}  // namespace ferry::test::lists_test
