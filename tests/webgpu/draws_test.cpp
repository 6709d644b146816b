// Each draw reads the values given for it, on every route and at the device's limits.
#include <glm/vec4.hpp>

#include <thread>

#include "webgpu/rig.hpp"

namespace ferry::test::draws_test {
namespace {

using enum ErrorCode;

struct Camera {
  std::uint32_t id;
};
FERRY_FIELDS(Camera, id);

/// Its record does not divide a chunk's alignment.
struct Large {
  Object object;
  std::array<std::uint32_t, 4> padded{};
};
FERRY_FIELDS(Large, object, padded);

class Draws : public testing::TestWithParam<Way> {
 protected:
  [[nodiscard]] BlockDeclaration object() const {
    return per_draw<Object>("object", GetParam().route);
  }

  Rig rig{GetParam()};
};
INSTANTIATE_TEST_SUITE_P(On, Draws, testing::ValuesIn(every_way), way_name);

TEST_P(Draws, ValuesSetBeforeOneSubmitReachTheirOwnDraws) {
  const Pipeline pipeline = rig.pipeline({"object(draw).row", {"object(draw).id", "camera().id"}},
                                         {object(), per_frame<Camera>("camera")});
  Shot shot(rig);
  for (const std::uint32_t first : {0U, 2U}) {
    value_of(shot.pass([&](webgpu::Recorder& pass) {
      pipeline.use_in(pass);
      for (const std::uint32_t row : {first, first + 1}) {
        pass.set(Camera{20 + row});
        pass.set(Object{row, 10 + row});
        pass.draw(points(2));
      }
    }));
  }
  const Picture picture = shot.submit();
  for (std::uint32_t row = 0; row < 4; ++row)
    EXPECT_EQ(picture.row(row, 2), (Words{10 + row, 20 + row}));
}

TEST_P(Draws, OfAnyOrderAreGroupedAndKeepTheirValues) {
  const Pipeline first = rig.pipeline(object_probe, {object()});
  const Pipeline second = rig.pipeline(first.program);
  Shot shot(rig);
  const RecordCounts counts = value_of(shot.pass([&](webgpu::Recorder& pass) {
    pass.batch(Order::any, [&](webgpu::Batch& batch) {
      for (std::uint32_t i = 0; i < 1000; ++i) {
        (i % 2 == 0 ? first : second).use_in(batch);
        batch.draw(points(1 + i % 3), Object{i, 7 + i});
      }
    });
  }));
  EXPECT_EQ(shot.submit().column(1000), sequence(7, 1000));
  // Each window of uniform records has its own six groups.
  if (first.program.routes()[0].route == Route::batch) {
    EXPECT_LE(counts.draw_calls, 24U);
  }
}

TEST_P(Draws, ASteadyFrameMergesAndTakesOneWriteAndNoNewGroup) {
  const Pipeline pipeline = rig.pipeline(object_probe, {object()});
  RecordCounts counts;
  for (std::uint32_t frame = 1; frame <= 3; ++frame) {
    Shot shot(rig);
    counts = shot.batch(pipeline, [&](auto& batch) {
      for (std::uint32_t i = 0; i < 1000; ++i) batch.draw(points(1), Object{i, frame * 1000 + i});
    });
    EXPECT_EQ(shot.submit().column(1000), sequence(frame * 1000, 1000));
    EXPECT_EQ(rig.context.statistics().writes, frame);
  }
  EXPECT_EQ(counts.draws, 1000);
  EXPECT_EQ(counts.draw_calls, GetParam().route == Route::batch ? 1 : 1000);
  EXPECT_EQ(counts.set_writes, 0);
}

TEST_P(Draws, DataPastABufferOrABindingIsSplitAndKeepsItsOrder) {
  Rig small(GetParam(), DeviceKind::small);
  const Pipeline pipeline = small.pipeline({"b(draw).object.row", {"b(draw).object.id"}},
                                           {per_draw<Large>("b", GetParam().route)});
  constexpr std::uint32_t draws = 8 * Picture::height;
  Shot shot(small);
  shot.batch(pipeline, [&](auto& batch) {
    for (std::uint32_t i = 0; i < draws; ++i)
      batch.draw(points(1 + i / 700 % 2), Large{{i % Picture::height, i}});
  });
  EXPECT_EQ(shot.submit().column(Picture::height),
            sequence(draws - Picture::height, Picture::height));
  EXPECT_GT(small.context.statistics().buffer_bytes, small.device.limits().maxBufferSize);
}

TEST_P(Draws, AFamilysProgramsShareValuesAndNeedOnlyWhatTheyRead) {
  const Probe textured{"object(draw).row", {"textureLoad(map, vec2u(), 0).x + camera().id"}};
  const auto family = value_of(rig.context.family(
      {{DrawnBy::ferry, object_probe.wgsl()},
       {DrawnBy::ferry, textured.wgsl()},
       {DrawnBy::ferry, Probe{"9", {"camera().id"}}.wgsl()}},
      {object(), per_frame<Camera>("camera")},
      {webgpu::texture("map", Frequency::per_frame, WGPUTextureSampleType_Uint)}));
  const std::array pipelines{rig.pipeline(family[0]), rig.pipeline(family[1]),
                             rig.pipeline(family[2])};
  Shot shot(rig);
  shot.batch(pipelines[0], [&](webgpu::Batch& batch) {
    batch.draw(points(1), Object{0, 1});
    batch.set(Camera{100});
    for (std::uint32_t row = 1; row < 9; ++row) {
      pipelines[row % 2].use_in(batch);
      batch.bind("map", rig.texture(row).get());  // dropped at once, so its handle may come again
      batch.draw(points(1), Object{row, row});
      pipelines[2].use_in(batch);
      batch.draw(points(1));
    }
  });
  EXPECT_EQ(shot.submit().column(10), (Words{1, 101, 2, 103, 4, 105, 6, 107, 8, 100}));
}

TEST_P(Draws, GeometryAndScissorKeepTheirPlaceInABatch) {
  const Pipeline pipeline =
      rig.pipeline({"object(draw).row", {"object(draw).id", "object(draw).id"}}, {object()});
  const Words indices{1, 0};
  const auto buffer =
      rig.device.buffer(WGPUBufferUsage_Index, 8, std::as_bytes(std::span(indices)));
  Shot shot(rig);
  shot.batch(pipeline, [&](webgpu::Batch& batch) {
    for (std::uint32_t row = 0; row < 6; ++row) {
      batch.index_buffer({buffer.get(), row < 2 ? 0U : 4U}, WGPUIndexFormat_Uint32);
      batch.scissor(0, 0, 2, row == 4 ? 1 : 6);
      batch.draw(Mesh::indexed(1), Object{row, 1 + row});
    }
  });
  const Picture picture = shot.submit();
  EXPECT_EQ(picture.column(6), (Words{0, 0, 3, 4, 0, 6}));
  EXPECT_EQ(picture.row(1, 2), (Words{0, 2}));
}

TEST_P(Draws, AMistakeIsNamedAndNoDrawFollowsIt) {
  const Pipeline pipeline = rig.pipeline(
      {"object(draw).row", {"object(draw).id + camera().id + textureLoad(map, vec2u(), 0).x"}},
      {object(), per_frame<Camera>("camera")},
      {webgpu::texture("map", Frequency::per_material, WGPUTextureSampleType_Uint)});
  const auto map = rig.texture(1);
  Shot shot(rig);
  const auto outcome = [&](bool camera, const std::function<void(webgpu::Recorder&)>& mistake) {
    return shot.pass([&](webgpu::Recorder& pass) {
      pipeline.use_in(pass);
      if (camera) pass.set(Camera{1});
      mistake(pass);
      pass.batch([&](auto& batch) { batch.draw(points(1), Object{0, 1}); });
    });
  };
  expect_error(outcome(false, [&](auto& pass) { pass.bind("map", map.get()); }), missing_value,
               {"'camera'"});
  expect_error(outcome(true, [](auto&) {}), missing_value, {"'map'"});
  expect_error(outcome(true, [](auto& pass) { pass.bind("map", WGPUSampler{}); }), type_mismatch,
               {"'map'", "sampler"});
  expect_error(outcome(true, [](auto& pass) { pass.bind("map", WGPUTextureView{}); }),
               invalid_argument, {"'map'", "null"});
  expect_error(outcome(true, [](auto& pass) { pass.set(1.0F); }), not_found, {"float"});
  expect_error(outcome(true, [](auto& pass) { pass.dispatch({}); }), wrong_order, {"render pass"});
  expect_error(shot.pass([](auto& pass) { pass.draw(points(1)); }), wrong_order, {"use()"});
  EXPECT_EQ(shot.submit().row(0), Words{0});
}

TEST(Accessors, ANumberInPlaceOfTheDrawsIndexStillReadsThatDrawsValue) {
  Rig rig;
  const Probe probe{"object(draw).row", {"object(0u).id"}};
  const auto program =
      rig.context.program(DrawnBy::ferry, probe.wgsl(), {per_draw<Object>("object")});
  EXPECT_THAT(value_of(program).routes()[0].reason, testing::HasSubstr("a number in place of"));
  const Pipeline pipeline = rig.pipeline(program);
  Shot shot(rig);
  value_of(shot.pass([&](webgpu::Recorder& pass) {
    pipeline.use_in(pass);
    pass.batch([](webgpu::Batch& batch) {
      for (const std::uint32_t row : {0U, 1U, 2U})
        batch.draw(Mesh::vertices(1), Object{row, 10 + row});
    });
  }));
  EXPECT_EQ(shot.submit().column(3), (Words{10, 11, 12}));
}

TEST(Host, DrawsItsOwnInstancesBesideItsOwnGroup) {
  Rig rig;
  auto array = value_of(rig.context.block_array<Camera>({.count = 1}));
  value_of(array.update(0, {100}));
  array.upload();
  const Probe probe{"object(0).row + draw", {"object(0).id + own().id"}};
  const Pipeline pipeline = rig.pipeline(rig.context.program(
      DrawnBy::host, probe.wgsl() + value_of(array.wgsl("own", 2)), {per_draw<Object>("object")},
      {}, {.host_groups = {{2, array.layout()}}}));
  expect_error(array.offset(0), wrong_order, {"begin_frame()"});
  Shot shot(rig);
  shot.raw_pass([&](WGPURenderPassEncoder raw) {
    const webgpu::BlockOffset own = value_of(array.offset(0));
    wgpuRenderPassEncoderSetBindGroup(raw, 2, own.group, 1, &own.offset);
    webgpu::Recorder pass = shot.frame().record(raw);
    pipeline.use_in(pass);
    for (const std::uint32_t row : {0U, 2U}) {
      ASSERT_TRUE(pass.prepare(Object{row, row}));
      wgpuRenderPassEncoderDraw(raw, 1, 2, 0, 0);
    }
    value_of(pass.finish());
  });
  EXPECT_EQ(shot.submit().column(4), (Words{100, 100, 102, 102}));
}

TEST_P(Draws, MoreBlocksThanDynamicOffsetsStillArrive) {
  std::vector<BlockDeclaration> blocks{object()};
  Probe probe{"object(draw).row"};
  for (const std::uint32_t i : sequence(0, 10)) {
    blocks.push_back(per_material<Camera>("b" + std::to_string(i)));
    probe.values.push_back(blocks.back().name + "_id(draw)");
  }
  const Pipeline pipeline = rig.pipeline(probe, blocks);
  Shot shot(rig);
  shot.batch(pipeline, [&](webgpu::Batch& batch) {
    for (std::uint32_t i = 1; i < blocks.size(); ++i) batch.set(blocks[i].name, Camera{i});
    batch.draw(points(10), Object{0});
  });
  EXPECT_EQ(shot.submit().row(0, 10), sequence(1, 10));
}

TEST(RuntimeArrays, HaveTheirLengthAndAreNeverEmpty) {
  Rig rig;
  const Pipeline pipeline =
      rig.pipeline({"ids[0]", {"arrayLength(&ids)"}}, {per_draw<Words>("ids")});
  Shot shot(rig);
  const auto outcome = shot.pass([&](webgpu::Recorder& pass) {
    pipeline.use_in(pass);
    for (const Words& ids : {Words{0, 0, 0}, Words{1}, Words{}}) pass.draw(points(1), ids);
  });
  expect_error(outcome, invalid_argument, {"'ids'", "at least 1 element"});
  EXPECT_EQ(shot.submit().column(2), (Words{3, 1}));

  expect_error(
      Rig({Route::batch, true})
          .context.program(DrawnBy::ferry, Probe{"ids[0]"}.wgsl(), {per_draw<Words>("ids")}),
      limit_exceeded, {"'ids'", "vertex stage"});
}

TEST(RuntimeArrays, OfAFrameAreSentOnlyWhenTheyChangeOnEveryRoute) {
  Rig rig;
  for (const Route route : {Route::batch, Route::dynamic, Route::uniform}) {
    const Pipeline pipeline =
        rig.pipeline({"object(draw).row", {"lights[8191]"}},
                     {per_frame<Words>("lights"), per_draw<Object>("object", route)});
    Words lights(8192);
    for (const std::uint32_t frame : sequence(0, 3)) {
      Words expected;
      Shot shot(rig);
      const RecordCounts counts = shot.batch(pipeline, [&](webgpu::Batch& batch) {
        for (std::uint32_t i = 0; i < 100; ++i) {
          expected.push_back(lights.back() = 1 + frame + i / 50);
          batch.set(lights);
          batch.draw(points(1), Object{i});
        }
      });
      EXPECT_EQ(shot.submit().column(100), expected);
      EXPECT_LT(counts.bytes_used, 3 * std::span(lights).size_bytes()) << to_string(route);
    }
  }
}

TEST(RuntimeArrays, ThatAreRefusedLeaveNoValueOfAnEarlierFrame) {
  using Numbers = std::span<const std::uint32_t>;
  Rig rig({Route::automatic}, DeviceKind::small);
  const Pipeline pipeline = rig.pipeline({"0u", {"numbers[0]"}}, {per_frame<Numbers>("numbers")});
  const Words fits(4, 7);
  const Words too_long(1 << 20);
  for (const Words* numbers : {&fits, &too_long}) {
    Shot shot(rig);
    const auto done = shot.pass([&](webgpu::Recorder& pass) {
      pipeline.use_in(pass);
      pass.set(Numbers(*numbers));
      if (numbers == &too_long) expect_error(pass.dump("numbers"), missing_value);
    });
    EXPECT_EQ(static_cast<bool>(done), numbers == &fits);
    shot.submit();
  }
}

TEST(Chunks, AreFullHoweverManyTheRecords) {
  using Record = std::array<glm::uvec4, 3>;
  // The end of a page cuts a chunk short, so one page has them all.
  Rig rig({Route::batch, true}, DeviceKind::plain, {.memory = {.first_page_bytes = 4 << 20}});
  const Pipeline pipeline =
      rig.pipeline({"record(draw)[0].x", {"record(draw)[2].w"}}, {per_draw<Record>("record")});
  constexpr std::uint32_t chunks = 40;
  const auto chunk_bytes = static_cast<std::uint32_t>(
      std::min<std::uint64_t>(rig.device.limits().maxUniformBufferBindingSize, 64 << 10));
  // A chunk must end at a multiple of 256 bytes, as 16 of these records do.
  const std::uint32_t count = chunks * (chunk_bytes / std::uint32_t{16 * sizeof(Record)} * 16);
  Shot shot(rig);
  const RecordCounts counts = shot.batch(pipeline, [&](webgpu::Batch& batch) {
    for (std::uint32_t i = 0; i < count; ++i)
      batch.draw(points(1), Record{glm::uvec4(i / 100), {}, glm::uvec4(i / 100 + 1)});
  });
  EXPECT_EQ(shot.submit().column(count / 100), sequence(1, count / 100));
  EXPECT_EQ(counts.draw_calls, chunks);
}

TEST(Frames, ThatAreNotSubmittedYetKeepTheirDataAndThreadsRecordSideBySide) {
  Rig rig;
  const Pipeline pipeline = rig.pipeline(object_probe, {per_draw<Object>("object")});
  std::array shots{Shot(rig), Shot(rig), Shot(rig)};
  {
    std::vector<std::jthread> threads;
    for (std::uint32_t n = 0; n < shots.size(); ++n) {
      threads.emplace_back([&, n, frame = rig.context.begin_frame(10 + n, 9)] {
        shots[n].raw_pass([&](WGPURenderPassEncoder raw) {
          webgpu::Recorder pass = frame.record(raw);
          pipeline.use_in(pass);
          for (std::uint32_t i = 0; i < 500; ++i) pass.draw(points(1), Object{i, n * 1000 + i});
          EXPECT_TRUE(pass.finish());
        });
      });
    }
  }
  for (std::uint32_t n = 0; n < shots.size(); ++n)
    EXPECT_EQ(shots[n].submit().column(500), sequence(n * 1000, 500));
}

TEST(Frames, GiveIdleMemoryBackAndStopAtTheBudget) {
  Rig rig({}, DeviceKind::plain, {.memory = {1 << 16, 1 << 14, 1 << 14, 2}});
  const Pipeline pipeline = rig.pipeline(object_probe, {per_draw<Object>("object")});
  expect_error(Shot(rig).pass([&](webgpu::Recorder& pass) {
    pipeline.use_in(pass);
    for (std::uint32_t i = 0; i < 5000; ++i) pass.draw(points(1), Object{0, i});
  }),
               over_budget, {"65536"});
  EXPECT_EQ(rig.context.statistics().buffers, 4);
  for (int frame = 0; frame < 5; ++frame) Shot(rig).submit();
  EXPECT_EQ(rig.context.statistics().buffers, 0);
}

TEST(Frames, GiveSpareMemoryToWhatLasts) {
  Rig rig({}, DeviceKind::plain, {.memory = {1 << 16, 1 << 14, 1 << 14, 1000}});
  const Pipeline pipeline =
      rig.pipeline({"object(draw).row", {"camera(draw).id"}},
                   {per_draw<Object>("object"), per_material<Camera>("camera", Route::dynamic)});
  // Leaves the whole budget in pages that a frame has finished with.
  const auto fill = [&] {
    Shot shot(rig);
    const auto outcome = shot.pass([&](webgpu::Recorder& pass) {
      pipeline.use_in(pass);
      for (std::uint32_t i = 0; i < 5000; ++i) pass.draw(points(1), Object{0, i}, Camera{i});
    });
    expect_error(outcome, over_budget, {"65536"});
    shot.submit();
    for (int frame = 0; frame < 2; ++frame) Shot(rig).submit();
  };
  fill();
  EXPECT_EQ(value_of(rig.context.block_array<Camera>({.count = 4})).size(), 4U);
  fill();
  auto table = value_of(rig.context.table<Object>(pipeline.program, "object"));
  const RowHandle row = value_of(table.insert({0, 0}));
  {
    Shot shot(rig);
    shot.upload(table);
    shot.submit();
  }
  fill();
  const auto material = value_of(rig.context.material(pipeline.program, {}, Camera{7}));
  Shot shot(rig);
  shot.batch(pipeline, [&](webgpu::Batch& batch) { batch.draw(points(1), table[row], material); });
  EXPECT_EQ(shot.submit().row(0), Words{7});
}

}  // namespace
}  // namespace ferry::test::draws_test
