// Task and mesh shaders that ferry draws, read back from a real device.
#include "vulkan/modern.hpp"

#include <mesh_shaders.hpp>

#include "gpu/pipeline.hpp"
#include "vulkan/tables.hpp"

namespace ferry::test::meshes_test {
namespace {

using enum ErrorCode;
using namespace mesh_shaders;
using testing::HasSubstr;

constexpr std::uint32_t draws = 24;

/// Neighbours are alike in pairs, so that a call has both runs and changes of mesh.
Mesh groups_of(std::uint32_t index) { return Mesh::tasks(1 + index / 2 % 3, 1 + index / 2 % 2, 2); }

/// What stages.glsl shows for a draw of groups_of(index) with numbered(index): the first stage's
/// sum of both blocks, its workgroups and draw index, then the mesh stage's two blocks, and then
/// the fragment stage's object.
Row shown(std::uint32_t index, const Pixel& tint) {
  const Pixel value = numbered(index).value;
  Pixel sum{};
  std::ranges::transform(value, tint, sum.begin(), std::plus());
  const Mesh groups = groups_of(index);
  return {sum,
          {static_cast<float>(groups.count), static_cast<float>(groups.first), 2, 0},
          value,
          tint,
          value};
}

void expect_shown(const Picture& picture, std::uint64_t calls) {
  for (std::uint32_t i = 0; i < draws; ++i) EXPECT_EQ(picture.row(i, 5), shown(i, shade(0))) << i;
  EXPECT_EQ(picture.counts().draws, draws);
  EXPECT_EQ(picture.counts().draw_calls, calls);
}

void draw_all(vk::Commands& pass) {
  pass.set(Surface{shade(0)});
  for (std::uint32_t i = 0; i < draws; ++i) pass.draw(groups_of(i), numbered(i));
}

const BlockRoute& route_of_object(const vk::Program& program) {
  return *std::ranges::find(program.routes(), "object", &BlockRoute::name);
}

class Meshes : public MaterialTest<testing::Test> {
 protected:
  Meshes() : MaterialTest({}, DeviceKind::modern) {}
  void SetUp() override { FERRY_NEED("VK_EXT_mesh_shader"); }

  [[nodiscard]] Pipeline make(const std::vector<ShaderCode>& stages,
                              const std::vector<BlockDeclaration>& declared,
                              const vk::FamilyOptions& options = {}) const {
    return rig.pipeline(context.program(DrawnBy::ferry, stages, declared, options));
  }

  const vk::Context& context = rig.context();
  const std::vector<BlockDeclaration> blocks{per_frame<Surface>("surface"),
                                             per_draw<Object>("object")};
  const std::vector<ShaderCode> tasked{payload_task, payload_mesh, seen_frag};
  const std::vector<ShaderCode> untasked{alone_mesh, seen_frag};
};

TEST_F(Meshes, EveryStageReadsItsDrawsValuesOnEveryRoute) {
  using enum Route;
  for (const Route route : {batch, push, dynamic, uniform, push_descriptor, inline_block}) {
    if (!rig.has(route)) continue;
    SCOPED_TRACE(to_string(route));
    for (const auto& stages : {tasked, untasked}) {
      const Pipeline pipeline = make(stages, {blocks[0], per_draw<Object>("object", route)});
      expect_shown(rig.batch(pipeline, draw_all), route == batch ? 1 : draws);
    }
  }
}

TEST_F(Meshes, DrawOutsideABatchAndManyAtOnce) {
  const Pipeline pipeline = make(tasked, blocks);
  expect_shown(rig.frame([&](vk::Recorder& pass, VkCommandBuffer) {
    pipeline.use_in(pass);
    draw_all(pass);
  }),
               draws);

  // These cross pages of records and of links, where a call must start at another instance.
  std::vector objects(2500, Object{-1, {}});
  for (std::uint32_t i = 0; i < 50; ++i) objects[50 * i + 49] = numbered(i);
  const Picture picture = rig.batch(make(untasked, blocks), [&](vk::Batch& batch) {
    batch.set(Surface{shade(0)});
    batch.draw_each(Mesh::tasks(1), objects);
  });
  for (std::uint32_t i = 0; i < 50; ++i)
    EXPECT_EQ(Row{picture.row(i, 5)[4]}, Row{numbered(i).value});
  EXPECT_EQ(picture.counts().draws, objects.size());
  EXPECT_LE(picture.counts().draw_calls, 4U);
}

TEST_F(Meshes, TheIndexPassesATaskStageWhoseMeshStageReadsNoPayload) {
  for (const ShaderCode& task : {ShaderCode(bare_task), ShaderCode(payload_task)}) {
    const Picture picture = rig.batch(make({task, behind_mesh, seen_frag}, blocks), draw_all);
    for (std::uint32_t i = 0; i < draws; ++i) {
      const Pixel value = numbered(i).value;
      EXPECT_EQ(picture.row(i, 5), (Row{all(0), all(0), value, shade(0), value}));
    }
    EXPECT_EQ(picture.counts().draw_calls, 1U);
  }
}

TEST_F(Meshes, MergeAcrossMaterialsInAnyOrderToo) {
  const Pipeline pipeline = make({payload_task, payload_mesh, textured_frag}, surface_and_object());
  const std::array materials{material(pipeline, 0), material(pipeline, 1), material(pipeline, 2)};
  for (const Order order : {Order::as_given, Order::any}) {
    const Picture picture = rig.frame([&](vk::Recorder& pass, VkCommandBuffer) {
      pipeline.use_in(pass);
      pass.begin_batch(order);
      for (std::uint32_t i = 0; i < draws; ++i)
        pass.draw(groups_of(i), materials[i % 3], numbered(i));
      pass.end_batch();
    });
    for (std::uint32_t i = 0; i < draws; ++i) {
      Row expected = shown(i, shade(i % 3));
      expected.insert(expected.end(), {shade(i % 3), alternate_colour(i % 3)});
      EXPECT_EQ(picture.row(i, 7), expected) << i;
    }
    if (rig.features().descriptor_indexing) {
      EXPECT_EQ(picture.counts().draw_calls, 1U);
    }
  }
}

TEST_F(Meshes, ScatteredRowsAndListsAreOneCall) {
  const Pipeline pipeline = make(tasked, blocks);
  auto table = value_of(context.table<Object>(pipeline.program, "object"));
  std::vector<RowHandle> rows;
  grow(table, rows, draws + 1);
  const auto scattered = [](std::uint32_t i) { return i * 7 % draws; };
  std::vector<DrawList> lists;
  for (const Order order : {Order::as_given, Order::any}) {
    auto& list = lists.emplace_back(value_of(context.draw_list(pipeline.program, table, order)));
    std::optional<DrawHandle> erased;
    for (std::uint32_t i = 0; i < draws; ++i) {
      if (i == 5) erased = value_of(list.insert(Mesh::tasks(1), rows[draws]));
      value_of(list.insert(groups_of(scattered(i)), rows[scattered(i)]));
    }
    value_of(list.erase(*erased));
  }
  for (std::size_t way = 0; way <= lists.size(); ++way) {
    SCOPED_TRACE(way);
    const auto pictures = rig.shoot([&](Shot& shot) {
      for (DrawList& list : lists) shot.pass().upload(list);
      shot.batch(pipeline, [&](vk::Batch& batch) {
        batch.set(Surface{shade(0)});
        if (way < lists.size()) return batch.draw(lists[way]);
        for (std::uint32_t i = 0; i < draws; ++i)
          batch.draw(groups_of(scattered(i)), table[rows[scattered(i)]]);
      });
    });
    expect_shown(pictures[0], 1);
    EXPECT_EQ(pictures[0].row(draws), Row{undrawn});
  }
}

TEST_F(Meshes, ScatteredRowsAndListsDoNotMergeBesideAPushDescriptor) {
  if (!rig.has(Route::push_descriptor)) GTEST_SKIP() << "the device has no push descriptors";
  const Pipeline pipeline =
      make(tasked, {per_frame<Surface>("surface", Route::push_descriptor), blocks[1]});
  auto table = value_of(context.table<Object>(pipeline.program, "object"));
  std::vector<RowHandle> rows;
  grow(table, rows, draws);
  for (const std::uint32_t step : {1U, 7U}) {
    auto list = value_of(context.draw_list(pipeline.program, table));
    for (std::uint32_t i = 0; i < step * draws; i += step)
      value_of(list.insert(groups_of(i % draws), rows[i % draws]));
    const auto pictures = rig.shoot([&](Shot& shot) {
      shot.pass().upload(list);
      shot.batch(pipeline, [&](vk::Batch& batch) {
        batch.set(Surface{shade(0)});
        batch.draw(list);
      });
    });
    expect_shown(pictures[0], step == 1 ? 1 : draws);
  }
}

TEST_F(Meshes, ListsAndStoredValuesHaveMaterialsWithAndWithoutOptionalFeatures) {
  vk::DeviceInfo plain = shared_device(DeviceKind::modern).device->info();
  plain.enabled = {};
  for (const bool has_features : {true, false}) {
    const vk::Context own = value_of(vk::Context::adopt(
        has_features ? shared_device(DeviceKind::modern).device->info() : plain));
    const Pipeline pipeline =
        rig.pipeline(own.program(DrawnBy::ferry, tasked, surface_and_object()));
    const std::array materials{value_of(own.material(pipeline.program, {}, Surface{shade(0)})),
                               value_of(own.material(pipeline.program, {}, Surface{shade(1)}))};
    auto table = value_of(own.table<Object>(pipeline.program, "object"));
    auto list = value_of(own.draw_list(pipeline.program, table));
    for (std::uint32_t i = 0; i < draws / 2; ++i)
      value_of(list.insert(groups_of(i), value_of(table.insert(numbered(i))), materials[i % 2]));
    RecordCounts counts;
    const auto pictures = rig.shoot([&](Shot& shot) {
      auto pass = own.begin_frame(0, -1).record(shot.cmd());
      pass.upload(list);
      shot.render([&] {
        pipeline.use_in(pass);
        pass.draw(list);
        pass.batch([&](vk::Batch& batch) {
          for (std::uint32_t i = draws / 2; i < draws; ++i)
            batch.draw(groups_of(i), batch.store(numbered(i)), materials[i % 2]);
        });
      });
      counts = value_of(pass.finish());
    });
    for (std::uint32_t i = 0; i < draws; ++i)
      EXPECT_EQ(pictures[0].row(i, 5), shown(i, shade(i % 2))) << i;
    EXPECT_EQ(counts.draws, draws);
    EXPECT_EQ(counts.draw_calls, has_features ? 2 : draws);
  }
}

TEST_F(Meshes, MergeWhereOnlyTheTaskStageReadsTheBlocks) {
  const Picture picture = rig.batch(make({row_task, row_mesh, row_frag}, blocks), draw_all);
  for (std::uint32_t i = 0; i < draws; ++i) EXPECT_EQ(picture.row(i), Row{numbered(i).value});
  EXPECT_EQ(picture.counts().draw_calls, 1U);
}

TEST_F(Meshes, ShareThePushConstantsWithABlock) {
  const std::vector<BlockDeclaration> forced{per_frame<Surface>("surface", Route::push), blocks[1]};
  expect_shown(rig.batch(make({pushed_surface_mesh, seen_frag}, blocks), draw_all), 1);
  expect_shown(rig.batch(make({pushed_object_mesh, pushed_object_frag}, blocks), draw_all), 1);
  expect_shown(rig.batch(make(tasked, forced), draw_all), 1);
}

TEST_F(Meshes, FallBackWithAReasonWhereTheIndexHasNoRoom) {
  const Pipeline full = make({full_task, full_mesh, seen_frag}, blocks);
  EXPECT_THAT(route_of_object(full.program).reason, HasSubstr("16384 bytes of its payload"));
  expect_shown(rig.batch(full, draw_all), draws);

  const Pipeline hosts =
      make(untasked, blocks, {.host_push_ranges = {{VK_SHADER_STAGE_ALL, 0, 16}}});
  EXPECT_THAT(route_of_object(hosts.program).reason,
              HasSubstr("the host keeps the push constants"));
  expect_shown(rig.batch(hosts, draw_all), draws);
}

TEST_F(Meshes, ShareAFamilyOrALayoutAndAListWithVertexPrograms) {
  const std::vector<vk::ProgramCode> codes{
      {DrawnBy::ferry, {shaders::cover_vert, shaders::plain_frag}},
      {DrawnBy::ferry, tasked},
      {DrawnBy::ferry, untasked}};
  const vk::Layout layout =
      value_of(context.layout({.blocks = surface_and_object(),
                               .shaders = {shaders::plain_frag},
                               .stages = mask_of(Stage::vertex) | mesh_stages}));
  std::vector<vk::Program> joined;
  for (const vk::ProgramCode& code : codes)
    joined.push_back(value_of(context.program(layout, code)));

  for (const auto& programs : {value_of(context.family(codes, surface_and_object())), joined}) {
    const std::array pipelines{rig.pipeline(programs[0]), rig.pipeline(programs[1]),
                               rig.pipeline(programs[2])};
    const std::array materials{value_of(context.material(programs[0], {}, Surface{shade(0)})),
                               value_of(context.material(programs[0], {}, Surface{shade(1)}))};
    const auto mesh_of = [](std::uint32_t i) { return i % 3 == 0 ? triangle : groups_of(i); };
    auto table = value_of(context.table<Object>(programs[0], "object"));
    auto list = value_of(context.draw_list(programs[0], table, Order::any));
    for (std::uint32_t i = 0; i < draws; ++i) {
      value_of(list.insert(vk::DrawPipeline(programs[i % 3], pipelines[i % 3].handle.get()),
                           vk::DrawGeometry(), mesh_of(i), value_of(table.insert(numbered(i))),
                           materials[i % 2]));
    }
    const auto pictures = rig.shoot([&](Shot& shot) {
      shot.pass().upload(list);
      shot.render([&] { shot.pass().draw(list); });
      shot.render([&] {
        shot.pass().begin_batch(Order::any);
        for (std::uint32_t i = 0; i < draws; ++i) {
          pipelines[i % 3].use_in(shot.pass());
          shot.pass().draw(mesh_of(i), materials[i % 2], numbered(i));
        }
        shot.pass().end_batch();
      });
    });
    for (const Picture& picture : pictures) {
      for (std::uint32_t i = 0; i < draws; ++i) {
        const Row expected =
            i % 3 == 0 ? Row{numbered(i).value, shade(i % 2)} : shown(i, shade(i % 2));
        EXPECT_EQ(picture.row(i, expected.size()), expected) << i;
      }
    }
    EXPECT_EQ(pictures[0].counts().draw_calls, 2 * pipelines.size());
  }
}

TEST_F(Meshes, GroupInAnyOrderWhateverVertexBufferIsBound) {
  const Pipeline pipeline = make(tasked, blocks);
  const Picture picture = rig.frame([&](vk::Recorder& pass, VkCommandBuffer) {
    pipeline.use_in(pass);
    pass.set(Surface{shade(0)});
    const vk::Slice unread = value_of(pass.allocate(std::size_t{16} * draws));
    pass.batch(Order::any, [&](vk::Batch& batch) {
      for (std::uint32_t i = 0; i < draws; ++i) {
        batch.vertex_buffer(0, unread.buffer, unread.offset + VkDeviceSize{16} * i);
        batch.draw(groups_of(i), numbered(i));
      }
    });
  });
  expect_shown(picture, 1);
}

TEST_F(Meshes, ADrawThatDoesNotSuitItsProgramIsAnErrorAndNeverReachesTheDriver) {
  const Pipeline merged = make(tasked, blocks);
  const Pipeline bound = make(untasked, {blocks[0], per_draw<Object>("object", Route::dynamic)});
  const Pipeline vertices = make({shaders::cover_vert, shaders::plain_frag}, blocks);
  const auto expect_refused = [&](const Pipeline& pipeline, const auto& mesh, ErrorCode code,
                                  const char* words) {
    const Mesh fine = &pipeline == &vertices ? triangle : Mesh::tasks(1);
    for (const auto order : {std::optional<Order>(), {Order::as_given}, {Order::any}}) {
      const Picture picture = rig.frame([&](vk::Recorder& pass, VkCommandBuffer) {
        if (order) pass.begin_batch(*order);
        pipeline.use_in(pass);
        pass.set(Surface{shade(0)});
        pass.draw(fine, numbered(0));
        pass.draw(mesh, numbered(1));
        pass.draw(fine, numbered(2));
        (&pipeline == &vertices ? merged : vertices).use_in(pass);
        pass.set(Surface{shade(0)});
        pass.draw(&pipeline == &vertices ? Mesh::tasks(1) : triangle, numbered(3));
        if (order) pass.end_batch();
      });
      ASSERT_FALSE(picture.finished);
      EXPECT_EQ(picture.finished.error().code, code);
      EXPECT_THAT(picture.finished.error().message, HasSubstr(words));
      EXPECT_TRUE(!pixels_are_drawn() || picture.row(0)[0] != undrawn);
      for (std::uint32_t y = 1; y < 4; ++y) EXPECT_EQ(picture.row(y), Row{undrawn});
    }
  };
  expect_refused(vertices, Mesh::tasks(3), invalid_argument, "without a mesh shader");
  expect_refused(vertices, Mesh::tasks(3).instanced(2), invalid_argument, "without a mesh shader");
  for (const Pipeline* pipeline : {&merged, &bound}) {
    expect_refused(*pipeline, triangle, invalid_argument, "takes Mesh::tasks()");
    expect_refused(*pipeline, Mesh::tasks(1).instanced(2), invalid_argument, "has no instances");
    expect_refused(*pipeline, Mesh::tasks(1, 1, UINT32_MAX), limit_exceeded, "1x1x4294967295");
    expect_refused(*pipeline, Mesh::tasks(65535, 65535, 65535), limit_exceeded, "in all");
  }
}

TEST_F(Meshes, ARefusedDrawLeavesNoBindForTheNextRecorder) {
  const Pipeline pipeline = make(untasked, {per_material<Surface>("surface", Route::dynamic),
                                            per_draw<Object>("object", Route::dynamic)});
  const std::array materials{value_of(context.material(pipeline.program, {}, Surface{shade(1)})),
                             value_of(context.material(pipeline.program, {}, Surface{shade(0)}))};
  for (int frame = 0; frame < 4; ++frame) {
    const Picture picture = rig.frame([&](vk::Recorder& pass, VkCommandBuffer) {
      pipeline.use_in(pass);
      pass.draw(groups_of(0), materials[0], numbered(0));
      pass.draw(groups_of(1).instanced(2), materials[1], numbered(1));
    });
    EXPECT_FALSE(picture.finished);
    EXPECT_EQ(picture.row(0, 5), shown(0, shade(1))) << frame;
    EXPECT_EQ(picture.row(1), Row{undrawn});
  }
}

TEST_F(Meshes, PushedValuesReachAVertexProgramThatFollows) {
  const auto programs = value_of(context.family(
      {{DrawnBy::ferry, untasked}, {DrawnBy::ferry, {shaders::cover_vert, shaders::plain_frag}}},
      {blocks[0], per_frame<Object>("object", Route::push)}));
  const std::array pipelines{rig.pipeline(programs[0]), rig.pipeline(programs[1])};
  for (const Order order : {Order::as_given, Order::any}) {
    const Picture picture = rig.frame([&](vk::Recorder& pass, VkCommandBuffer) {
      pass.batch(order, [&](vk::Batch& batch) {
        pipelines[0].use_in(batch);
        batch.set(Surface{shade(0)});
        batch.set(numbered(3));
        batch.draw(Mesh::tasks(1));
        pipelines[1].use_in(batch);
        batch.draw(triangle);
      });
    });
    EXPECT_EQ(picture.row(0), Row{undrawn});
    EXPECT_EQ(picture.row(3, 2), (Row{numbered(3).value, shade(0)}));
  }
}

TEST_F(Meshes, ListsThatDoNotSuitTheirProgramAreErrors) {
  const auto programs = value_of(context.family(
      {{DrawnBy::ferry, {shaders::cover_vert, shaders::plain_frag}}, {DrawnBy::ferry, untasked}},
      blocks));
  auto table = value_of(context.table<Object>(programs[0], "object"));
  const RowHandle row = value_of(table.insert(numbered(0)));
  const auto error_from = [&](const Pipeline& pipeline, Order order, const Mesh& last) {
    auto list = value_of(context.draw_list(programs[0], table, order));
    for (std::uint32_t i = 0; i < 16; ++i) value_of(list.insert(groups_of(i), row));
    value_of(list.insert(last, row));
    Shot shot(rig);
    shot.pass().upload(list);
    shot.batch(pipeline, [&](vk::Batch& batch) {
      batch.set(Surface{shade(0)});
      batch.draw(list);
    });
    shot.finish();
    shot.submit();
    const auto finished = shot.wait().front().finished;
    return finished ? "" : finished.error().message;
  };
  const Pipeline vertices = rig.pipeline(programs[0]);
  const Pipeline meshes = rig.pipeline(programs[1]);
  for (const Order order : {Order::as_given, Order::any}) {
    EXPECT_THAT(error_from(vertices, order, Mesh::tasks(1)), HasSubstr("without a mesh shader"));
    EXPECT_THAT(error_from(meshes, order, triangle), HasSubstr("takes Mesh::tasks()"));
    EXPECT_THAT(error_from(meshes, order, Mesh::tasks(1, UINT32_MAX)),
                HasSubstr("exceeds the device's"));
  }
}

TEST_F(Meshes, AGpuDrawListIsRefusedWithItsReason) {
  const Pipeline pipeline = make(untasked, blocks);
  const Pipeline picker = make({pick_comp}, {});
  auto table = value_of(context.table<Object>(pipeline.program, "object"));
  auto list = value_of(context.draw_list(pipeline.program, table));
  value_of(list.insert(Mesh::tasks(1), value_of(table.insert(numbered(0)))));
  auto picked = value_of(context.gpu_draw_list(list));
  Shot shot(rig);
  shot.pass().upload(list);
  picker.use_in(shot.pass());
  shot.pass().dispatch_into(picked, "Picked", {1});
  shot.batch(pipeline, [&](vk::Batch& batch) { batch.draw(picked); });
  shot.finish();
  shot.submit();
  const auto finished = shot.wait().front().finished;
  ASSERT_FALSE(finished);
  EXPECT_THAT(finished.error().message, HasSubstr("the program has a mesh shader"));
}

TEST_F(Meshes, AreDrawnInC) {
  const CModern c;
  const auto program = c.program(FERRY_DRAWN_BY_FERRY, {payload_task, payload_mesh, seen_frag});
  const auto pipeline = gpu::make_pipeline(
      rig.device(), rig.target(), {.create = [&](const VkGraphicsPipelineCreateInfo& info) {
        VkPipeline made = VK_NULL_HANDLE;
        c_call(ferry_vk_create_graphics_pipeline, program.get(), &info, nullptr, &made);
        return made;
      }});
  const auto pictures = rig.shoot([&](Shot& shot) {
    shot.render([&] {
      c.record(shot, [&](FerryRecorder* pass) {
        ferry_vk_use(pass, program.get(), pipeline.get());
        ferry_begin_batch(pass, FERRY_ORDER_AS_GIVEN);
        for (std::uint32_t i = 0; i < draws; ++i) {
          CModern::set(pass, i);
          ferry_draw(pass, {groups_of(i).count, groups_of(i).first, 2, FERRY_TASKS}, nullptr,
                     nullptr, nullptr, 0);
        }
        ferry_end_batch(pass);
      });
    });
  });
  for (std::uint32_t i = 0; i < draws; ++i) EXPECT_EQ(pictures[0].row(i, 5), shown(i, shade(i)));
}

}  // namespace
}  // namespace ferry::test::meshes_test
