// Draw lists, and those that a compute shader picks from them.
#include <gmock/gmock.h>

#include "random/dice.hpp"
#include "webgpu/scene.hpp"

namespace ferry::test::lists_test {
namespace {

using namespace scene;
using enum ErrorCode;

class Lists : public testing::TestWithParam<Way> {
 protected:
  [[nodiscard]] webgpu::Material material(const Programs& of, std::uint32_t id) const {
    return value_of(
        rig.context.material(of.program(), {{"map", maps.at(id % 2).get()}}, Surface{id}));
  }
  [[nodiscard]] static bool has_material_table() {
    return GetParam().route == Route::batch && !GetParam().chunks;
  }

  Rig rig{GetParam()};
  const std::array<wgpu::Owned<WGPUTextureView>, 2> maps{rig.texture(10), rig.texture(11)};
};
INSTANTIATE_TEST_SUITE_P(On, Lists, testing::ValuesIn(every_way), way_name);

TEST(MultiDraw, MergesMeshesInBatchesAndListsOnWgpuNative) {
  Rig rig(Way{Route::batch, false, true});
  if (!rig.has_multi_draw) GTEST_SKIP() << "the device has no multi-draw that ferry trusts";
  const Probe probe{"object(draw).row", {"object(draw).id", "object(draw).id", "object(draw).id"}};
  const Pipeline pipeline = rig.pipeline(probe, {per_draw<Object>("object")});
  // The bound indices start past a 0, which a command that ignored their offset would draw.
  const std::array<std::uint32_t, 4> numbers{0, 2, 1, 0};
  const auto indices = rig.device.upload(WGPUBufferUsage_Index, std::as_bytes(std::span(numbers)));
  constexpr std::uint32_t count = 30;
  auto table = value_of(rig.context.table<Object>(pipeline.program, "object"));
  std::vector<RowHandle> rows;
  for (std::uint32_t y = 0; y < count; ++y) rows.push_back(value_of(table.insert({y, 100 + y})));

  for (const bool is_indexed : {false, true}) {
    const auto mesh_of = [&](std::uint32_t y) {
      return is_indexed ? Mesh::indexed(1 + y % 3) : points(1 + y % 3);
    };
    auto list = value_of(rig.context.draw_list(pipeline.program, table));
    for (std::uint32_t y = 0; y < count; ++y) value_of(list.insert(mesh_of(y), rows[y]));
    for (const auto& [is_listed, order] :
         {std::pair(false, Order::as_given), std::pair(true, Order::as_given),
          std::pair(true, Order::any)}) {
      Shot shot(rig);
      shot.upload(list);
      const auto draw_all = [&, of_list = is_listed](webgpu::Batch& batch) {
        pipeline.use_in(batch);
        batch.index_buffer({indices.get(), 4}, WGPUIndexFormat_Uint32);
        if (of_list) return batch.draw(list);
        for (std::uint32_t y = 0; y < count; ++y) batch.draw(mesh_of(y), Object{y, 100 + y});
      };
      const RecordCounts counts = value_of(
          shot.pass([&, in = order](webgpu::Recorder& pass) { pass.batch(in, draw_all); }));
      const Picture picture = shot.submit();
      for (std::uint32_t y = 0; y < count; ++y) {
        Words drawn(3);
        for (std::uint32_t i = 0; i <= y % 3; ++i) drawn[is_indexed ? 2 - i : i] = 100 + y;
        EXPECT_EQ(picture.row(y, 3), drawn) << y;
      }
      EXPECT_EQ(counts.draws, count);
      EXPECT_EQ(counts.draw_calls, 1U);
      EXPECT_EQ(counts.run_ends.total(), 1U);
    }
  }
}

TEST(MultiDraw, LeavesAMeshPastItsIndicesForWebGpuToReport) {
  Rig rig(Way{Route::batch, false, true});
  if (!rig.has_multi_draw) GTEST_SKIP() << "the device has no multi-draw that ferry trusts";
  const Pipeline pipeline = rig.pipeline(object_probe, {per_draw<Object>("object")});
  const std::array<std::uint32_t, 8> zeros{};
  const auto indices = rig.device.upload(WGPUBufferUsage_Index, std::as_bytes(std::span(zeros)));
  Shot shot(rig);
  const RecordCounts counts = shot.batch(pipeline, [&](webgpu::Batch& batch) {
    batch.index_buffer({indices.get()}, WGPUIndexFormat_Uint32);
    for (const std::uint32_t first : {0U, 1U, 8U, 2U, 3U})
      batch.draw(Mesh::indexed(1, first), Object{first, 1});
  });
  EXPECT_EQ(counts.draw_calls, 1U);
  EXPECT_THAT([&] { shot.submit(); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("index buffer")));
}

/// Edits a list at random, and knows what each row of the picture must then have.
class Editor {
 public:
  Editor(const Rig& rig, Programs& family, Order order, std::vector<webgpu::Material> materials)
      : list(value_of(rig.context.draw_list(family.program(), *family.table, order))),
        table_(*family.table),
        materials_(std::move(materials)) {}

  void edit(Dice& dice) {
    const std::uint32_t y = dice.below(rows);
    Known& known = known_[y];
    if (!table_.contains(known.row)) known.row = value_of(table_.insert({y, known.id = 1}));
    if (dice.one_in(3)) return value_of(table_.set(known.row, {y, ++known.id}));
    if (list.contains(known.draw) && dice.one_in(3)) return value_of(list.erase(known.draw));
    known.values = dice.pick({4U, 4U, 3U});
    known.material = dice.below(materials_.size() + 1);
    const AnyMaterial own = known.material != 0 ? materials_[known.material - 1] : AnyMaterial();
    if (list.contains(known.draw))
      return value_of(list.set(known.draw, points(known.values), known.row, own));
    known.draw = value_of(list.insert(points(known.values), known.row, own));
  }

  /// Material N has the id N, and the recorder's has 20.
  void check(const Picture& picture, std::size_t program) const {
    for (std::uint32_t y = 0; y < rows; ++y) {
      const Known& known = known_[y];
      const std::uint32_t id = known.material != 0 ? known.material : 20;
      const Words drawn{known.id, 7, id, known.values == 4 ? 10 + id % 2 : 0};
      ASSERT_EQ(picture.row(y, 4),
                list.contains(known.draw) ? as_read_by(program, drawn) : Words(4))
          << "row " << y;
    }
  }

  DrawList list;

 private:
  static constexpr std::uint32_t rows = 200;
  struct Known {
    RowHandle row;
    DrawHandle draw;
    std::uint32_t id = 0;
    std::uint32_t values = 0;
    std::uint32_t material = 0;
  };

  webgpu::Table<Object>& table_;
  std::vector<webgpu::Material> materials_;
  std::array<Known, rows> known_{};
};

TEST_P(Lists, DrawWhatTheirEditsLeft) {
  for (const std::uint64_t seed : seeds(8)) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    Programs family(rig, GetParam().route, Route::automatic, seed % 2 == 0);
    std::vector<webgpu::Material> materials;
    for (const std::uint32_t id : sequence(1, dice.pick({0U, 5U, 5U})))
      materials.push_back(material(family, id));
    Editor editor(rig, family, seed / 2 % 2 == 0 ? Order::as_given : Order::any,
                  std::move(materials));
    for (std::size_t frame = 0; frame < 6; ++frame) {
      for (int edits = frame == 0 ? 300 : 30; edits > 0; --edits) editor.edit(dice);
      Shot shot(rig);
      shot.upload(editor.list);
      shot.batch(family.pipelines[frame % reads.size()], [&](webgpu::Batch& batch) {
        batch.set(Camera{7});
        batch.set(material(family, 20));
        batch.draw(editor.list);
      });
      if (frame == 2) {
        shot.abandon();
      } else {
        ASSERT_NO_FATAL_FAILURE(editor.check(shot.submit(), frame % reads.size()));
      }
    }
  }
}

TEST_P(Lists, ScatteredEditsSendOnlyTheirRowsAndKeepTheirOrder) {
  Rig paged(GetParam(), DeviceKind::plain,
            {.memory = {.first_page_bytes = 4096, .largest_page_bytes = 4096}});
  Programs family(paged, GetParam().route);
  auto& table = *family.table;
  DrawList list = value_of(paged.context.draw_list(family.program(), table));
  std::vector<RowHandle> rows;
  Words expected(2000);
  // The second round grows the table. Each draws all rows into its own half of the picture.
  for (const std::uint32_t count : {500U, 1000U}) {
    Shot shot(paged);
    while (rows.size() < count) {
      rows.push_back(value_of(table.insert({2047, 1})));
      value_of(list.insert(points(1), rows.back()));
    }
    std::ranges::fill(expected, 0);
    for (const std::uint32_t half : {0U, 1U}) {
      for (std::uint32_t i = half; i < count; i += 3) {
        value_of(table.set(rows[i], {1000 * half + i, expected[1000 * half + i] = count + i}));
        if (half == 1) value_of(table.set(rows[i - 1], {2047, 1}));
      }
      const std::uint64_t written = paged.context.statistics().bytes_written;
      shot.upload(list);
      if (half == 1) {
        EXPECT_LT(paged.context.statistics().bytes_written - written, count * table.stride());
      }
      shot.batch(family.pipelines[1], [&](webgpu::Batch& batch) { batch.draw(list); });
    }
    ASSERT_EQ(shot.submit().column(2000), expected);
    for (const RowHandle row : rows) {
      if (row.index % 3 == 1) value_of(table.set(row, {2047, 1}));
    }
  }
}

TEST_P(Lists, TakeOneCallForEachMeshAndSetOfTextures) {
  Programs family(rig, GetParam().route);
  for (const Order order : {Order::as_given, Order::any}) {
    DrawList list = value_of(rig.context.draw_list(family.program(), *family.table, order));
    for (const std::uint32_t i : sequence(0, 100)) {
      const std::uint32_t id = order == Order::any ? i : 2 * i + i / 50;
      value_of(
          list.insert(all_values, value_of(family.table->insert({i, 1})), material(family, id)));
    }
    Shot shot(rig);
    shot.upload(list);
    const RecordCounts counts = shot.batch(family.pipelines[0], [&](webgpu::Batch& batch) {
      batch.set(Camera{7});
      batch.draw(list);
    });
    EXPECT_EQ(shot.submit().row(99, 4), (Words{1, 7, order == Order::any ? 99U : 199U, 11}));
    EXPECT_EQ(counts.draws, 100U);
    EXPECT_EQ(counts.draw_calls, has_material_table() ? 2U : 100U);
  }
}

TEST_P(Lists, HoldTheirOwnPipelinesAndBuffers) {
  Programs family(rig, GetParam().route);
  DrawList list = value_of(rig.context.draw_list(family.program(), *family.table, Order::any));
  for (const std::uint32_t i : sequence(0, 6)) {
    const Words indices{0, 1, 2, 3, 0};
    const auto buffer = rig.device.upload(WGPUBufferUsage_Index, std::as_bytes(std::span(indices)));
    const Pipeline own = rig.pipeline(family.pipelines[i % 3].program);
    value_of(list.insert(
        webgpu::DrawPipeline(own.program, own.render.get()),
        webgpu::DrawGeometry().index_buffer({buffer.get(), 4}, WGPUIndexFormat_Uint32),
        Mesh::indexed(4), value_of(family.table->insert({i, 50 + i})), material(family, i)));
  }
  for (const bool chooses : {false, true}) {
    Shot shot(rig);
    shot.upload(list);
    shot.batch(family.pipelines[0], [&](webgpu::Batch& batch) {
      batch.set(Camera{7});
      if (!chooses) return batch.draw(list);
      batch.draw(list, [&](WGPURenderPipeline /*own*/) {
        return webgpu::DrawPipeline(family.program(), family.pipelines[0].render.get());
      });
    });
    const Picture picture = shot.submit();
    for (const std::uint32_t i : sequence(0, 6))
      EXPECT_EQ(picture.row(i, 4), as_read_by(chooses ? 0 : i % 3, {50 + i, 7, i, 10 + i % 2}));
  }
  const Shot shot(rig);
  const auto raw = wgpu::own(wgpuCommandEncoderBeginComputePass(shot.encoder(), nullptr));
  webgpu::Recorder pass = shot.frame().record(raw.get());
  pass.draw(list);
  EXPECT_EQ(pass.finish().error().code, wrong_order);
  wgpuComputePassEncoderEnd(raw.get());
}

/// Picks the draws whose rows leave the camera's id as their remainder by 4.
constexpr const char* culling_wgsl = R"(
@compute @workgroup_size(64) fn cull(@builtin(global_invocation_id) at: vec3u) {
  if (at.x < arrayLength(&listed) && listed[at.x].instances != 0 &&
      objects_at(listed[at.x].row).row % 4 == camera().id) {
    visible.draws[atomicAdd(&visible.count, 1u)] = listed[at.x];
  }
})";

class Culling : public testing::Test {
 protected:
  explicit Culling(Way way = {Route::automatic}) : rig(way) {
    for (const std::uint32_t i : sequence(0, 100)) {
      const auto own =
          value_of(rig.context.material(family.program(), {{"map", map.get()}}, Surface{200 + i}));
      draws.push_back(
          value_of(list.insert(all_values, value_of(family.table->insert({i, 1 + i})), own)));
    }
  }

  void cull_and_draw(Shot& shot, std::uint32_t remainder, std::uint32_t camera) {
    shot.compute(culler, [&](webgpu::Recorder& pass) {
      pass.bind("listed", list);
      pass.bind("objects", *family.table);
      pass.dispatch_into(visible, "visible", {2}, Camera{remainder});
    });
    shot.batch(family.pipelines[0], [&](webgpu::Batch& batch) {
      batch.set(Camera{camera});
      batch.draw(visible);
    });
  }

  Rig rig;
  Programs family{rig, Route::batch};
  const wgpu::Owned<WGPUTextureView> map = rig.texture(10);
  const Pipeline culler = rig.pipeline(
      rig.context.program(DrawnBy::ferry, culling_wgsl, {per_frame<Camera>("camera")},
                          {webgpu::block_rows<Object>("objects", Frequency::per_frame),
                           webgpu::storage_array<ListedDraw>("listed", Frequency::per_frame),
                           webgpu::picked_draws("visible", Frequency::per_frame)}));
  DrawList list = value_of(rig.context.draw_list(family.program(), *family.table));
  GpuDrawList visible = value_of(rig.context.gpu_draw_list(list));
  std::vector<DrawHandle> draws;
};

TEST_F(Culling, EachDispatchOfASubmitPicksItsOwnDraws) {
  value_of(list.erase(draws[8]));
  std::uint64_t buffers = 0;
  for (const std::uint32_t frame : sequence(0, 6)) {
    Shot shot(rig);
    shot.upload(list);
    cull_and_draw(shot, frame % 4, 70);
    cull_and_draw(shot, (frame + 1) % 4, 71);
    const Picture picture = shot.submit();
    for (const std::uint32_t i : sequence(0, 100)) {
      const std::uint32_t turn = (i + 8 - frame) % 4;
      ASSERT_EQ(picture.row(i, 4),
                turn < 2 && i != 8 ? (Words{1 + i, 70 + turn, 200 + i, 10}) : Words(4))
          << i << " in frame " << frame;
    }
    if (frame == 3) buffers = rig.context.statistics().buffers;
  }
  EXPECT_EQ(rig.context.statistics().buffers, buffers);
}

TEST_F(Culling, AnEmptyListDrawsNothing) {
  list = value_of(rig.context.draw_list(family.program(), *family.table));
  visible = value_of(rig.context.gpu_draw_list(list));
  Shot shot(rig);
  shot.upload(list);
  cull_and_draw(shot, 0, 1);
  EXPECT_EQ(shot.submit().column(100), Words(100));
}

/// As a uniform it takes 80 bytes, and in a storage array 20.
struct Sprite {
  std::uint32_t row;
  std::array<std::uint32_t, 3> steps;
  bool is_lit;
};
FERRY_FIELDS(Sprite, row, steps, is_lit);

TEST(BlockRows, AShaderReadsAndWritesTheRowsThatAreDrawn) {
  Rig rig;
  const Pipeline drawing =
      rig.pipeline({"sprite(draw).row", {"sprite(draw).steps[1]", "u32(sprite(draw).is_lit)"}},
                   {per_draw<Sprite>("sprite")});
  const Pipeline moving = rig.pipeline(rig.context.program(
      DrawnBy::ferry, R"(
@compute @workgroup_size(1) fn step_on(@builtin(global_invocation_id) at: vec3u) {
  let before = sprites_at(at.x);
  sprites[at.x].value.steps[1].value = before.steps[0] + before.steps[2];
  sprites[at.x].value.is_lit = u32(!before.is_lit);
})",
      {},
      {webgpu::block_rows<Sprite>("sprites", Frequency::per_frame, webgpu::Access::read_write)}));
  auto table = value_of(rig.context.table<Sprite>(drawing.program, "sprite"));
  const std::array rows{value_of(table.insert({0, {1, 2, 30}, false})),
                        value_of(table.insert({1, {4, 5, 60}, true}))};
  Shot shot(rig);
  shot.upload(table);
  shot.compute(moving, [&](webgpu::Recorder& pass) {
    pass.bind("sprites", table);
    pass.dispatch({2});
  });
  shot.batch(drawing, [&](webgpu::Batch& batch) {
    for (const RowHandle row : rows) batch.draw(points(2), table[row]);
  });
  const Picture picture = shot.submit();
  EXPECT_EQ(picture.row(0, 2), (Words{31, 1}));
  EXPECT_EQ(picture.row(1, 2), (Words{64, 0}));
}

TEST_F(Culling, MaterialsWithOtherTexturesAreRefused) {
  const auto other = value_of(
      rig.context.material(family.program(), {{"map", rig.texture(11).get()}}, Surface{1}));
  value_of(list.insert(all_values, value_of(family.table->insert({100, 1})), other));
  Shot shot(rig);
  shot.upload(list);
  EXPECT_THAT([&] { cull_and_draw(shot, 0, 1); },
              testing::ThrowsMessage<std::exception>(testing::HasSubstr("each set of textures")));
  shot.abandon();
}

class CullingInChunks : public Culling {
 protected:
  CullingInChunks() : Culling({Route::batch, true}) {}
};

TEST_F(CullingInChunks, MaterialsWithOtherValuesAreRefused) {
  Shot shot(rig);
  shot.upload(list);
  EXPECT_THAT([&] { cull_and_draw(shot, 0, 1); },
              testing::ThrowsMessage<std::exception>(testing::HasSubstr("no material table")));
  shot.abandon();
}

}  // namespace
}  // namespace ferry::test::lists_test
