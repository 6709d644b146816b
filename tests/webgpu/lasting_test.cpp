// Materials, tables and block arrays: no edit reaches a draw that was recorded before it.
#include "webgpu/rig.hpp"

namespace ferry::test::lasting_test {
namespace {

using enum ErrorCode;

struct Surface {
  std::uint32_t id;
};
FERRY_FIELDS(Surface, id);

class Lasting : public testing::TestWithParam<Way> {
 protected:
  [[nodiscard]] Pipeline material_pipeline() const {
    return rig.pipeline(
        {"object(draw).row", {"surface(draw).id + textureLoad(map, vec2u(), 0).x"}},
        {per_draw<Object>("object"), per_material<Surface>("surface", GetParam().route)},
        {webgpu::texture("map", Frequency::per_material, WGPUTextureSampleType_Uint)});
  }
  [[nodiscard]] webgpu::Material material(const Pipeline& pipeline, std::uint32_t id) const {
    return value_of(rig.context.material(pipeline.program, {{"map", hundred.get()}}, Surface{id}));
  }

  Rig rig{GetParam()};
  const wgpu::Owned<WGPUTextureView> hundred = rig.texture(100);
};
INSTANTIATE_TEST_SUITE_P(On, Lasting, testing::ValuesIn(every_way), way_name);

TEST_P(Lasting, NoRecordedDrawSeesAMaterialsEditOrItsEnd) {
  const Pipeline pipeline = material_pipeline();
  for (int frame = 0; frame < 3; ++frame) {
    Shot shot(rig);
    shot.batch(pipeline, [&](webgpu::Batch& batch) {
      webgpu::Material wood = material(pipeline, 1);
      const webgpu::Material snapshot = wood;
      batch.draw(points(1), wood, Object{0});
      value_of(wood.set(Surface{2}));
      batch.draw(points(1), wood, Object{1});
      value_of(wood.bind("map", rig.texture(200).get()));
      batch.draw(points(1), wood, Object{2});
      EXPECT_EQ(value_of(wood.get<Surface>()).id, 2);
      wood = snapshot;
      batch.draw(points(1), wood, Object{3});
      EXPECT_EQ(std::get<WGPUTextureView>(value_of(wood.bound("map"))), hundred.get());
      batch.set(material(pipeline, 3));
      batch.draw(points(1), Object{4});
      batch.draw(points(1), Surface{4}, Object{5});
      batch.bind("map", rig.texture(300).get());
      batch.draw(points(1), Object{6});
      batch.draw(points(1), material(pipeline, 5), Object{7});
    });
    EXPECT_EQ(shot.submit().column(8), (Words{101, 102, 202, 101, 103, 104, 303, 105}));
  }
}

TEST_P(Lasting, ManyMaterialsTakeFewWritesAndLeaveMemoryFlat) {
  const Pipeline pipeline = material_pipeline();
  std::uint64_t buffers = 0;
  for (std::uint32_t load = 0; load < 6; ++load) {
    const std::uint64_t writes = rig.context.statistics().writes;
    std::vector<webgpu::Material> materials;
    for (const std::uint32_t id : sequence(load, 1500)) materials.push_back(material(pipeline, id));
    Shot shot(rig);
    shot.batch(pipeline, [&](webgpu::Batch& batch) {
      for (std::uint32_t i = 0; i < 1500; ++i) batch.draw(points(1), materials[i], Object{i});
    });
    EXPECT_EQ(shot.submit().column(1500), sequence(100 + load, 1500));
    EXPECT_LE(rig.context.statistics().writes - writes, 4);
    if (load == 2) buffers = rig.context.statistics().buffers;
  }
  EXPECT_EQ(rig.context.statistics().buffers, buffers);
}

TEST_P(Lasting, ADrawSeesATableAsOfTheUploadBeforeIt) {
  const Pipeline pipeline =
      rig.pipeline(object_probe, {per_draw<Object>("object", GetParam().route)});
  auto table = value_of(rig.context.table<Object>(pipeline.program, "object"));
  const RowHandle kept = value_of(table.insert({0, 7}));
  const RowHandle edited = value_of(table.insert({}));
  Shot shot(rig);
  for (std::uint32_t step = 1; step <= 3; ++step) {
    value_of(table.set(edited, {step, 10 * step}));
    while (table.size() < 100 * step) value_of(table.insert({}));
    shot.upload(table);
    shot.batch(pipeline, [&](auto& batch) {
      for (const RowHandle row : {kept, edited}) batch.draw(points(1), table[row]);
    });
  }
  const auto draw_edited = [&](webgpu::Recorder& pass) {
    pipeline.use_in(pass);
    pass.draw(points(1), table[edited]);
  };
  value_of(table.set(edited, {0, 1}));
  expect_error(shot.pass(draw_edited), upload_pending, {"row 1", "'object'"});
  value_of(table.erase(edited));
  expect_error(shot.pass(draw_edited), stale_handle, {"row 1"});
  EXPECT_EQ(shot.submit().column(4), (Words{7, 10, 20, 30}));
}

TEST_P(Lasting, ATablePastTheLargestBufferIsSplitAndSendsWhatChanged) {
  Rig small(GetParam(), DeviceKind::small);
  const Pipeline pipeline =
      small.pipeline(object_probe, {per_draw<Object>("object", GetParam().route)});
  auto table = value_of(small.context.table<Object>(pipeline.program, "object"));
  const std::uint32_t step = 2 * (1 << 20) / table.stride() / 1000;
  std::vector<RowHandle> rows;
  for (std::uint32_t i = 0; i < 1000 * step; ++i)
    rows.push_back(value_of(table.insert({i / step, i / step})));
  Words expected = sequence(0, 1000);
  for (int frame = 0; frame < 2; ++frame) {
    if (frame == 1) {
      const Shot abandoned(small);
      for (const std::uint32_t i : {1U, 999U})
        value_of(table.set(rows[i * step], {i, expected[i] = 5}));
      value_of(abandoned.frame().upload(abandoned.encoder(), table));
      value_of(abandoned.frame().abandon());
    }
    const std::uint64_t before = small.context.statistics().bytes_written;
    Shot shot(small);
    shot.upload(table);
    const RecordCounts counts = shot.batch(pipeline, [&](auto& batch) {
      for (std::uint32_t i = 0; i < 1000; ++i) batch.draw(points(1), table[rows[i * step]]);
    });
    EXPECT_EQ(shot.submit().column(1000), expected);
    const std::uint64_t indirect_commands = small.has_multi_draw ? counts.bytes_used : 0;
    EXPECT_EQ(small.context.statistics().bytes_written - before,
              (frame == 0 ? rows.size() : 2) * table.stride() + indirect_commands);
  }
  expect_error(table.buffer(), limit_exceeded, {"'object'"});
}

TEST(Tables, ABoundTableIsLookedAtAgainByEveryDrawOfALoop) {
  Rig rig;
  const Pipeline pipeline =
      rig.pipeline({"object(draw).row", {"arrayLength(&ids)"}}, {per_draw<Object>("object")},
                   {webgpu::storage_array<std::uint32_t>("ids", Frequency::per_frame)});
  auto ids = value_of(rig.context.table<std::uint32_t>(pipeline.program, "ids"));
  value_of(ids.insert(1));
  Shot shot(rig);
  shot.upload(ids);
  const auto outcome = shot.pass([&](webgpu::Recorder& pass) {
    pipeline.use_in(pass);
    pass.bind("ids", ids);
    for (std::uint32_t row = 0; row < 4; ++row) {
      if (row == 3) value_of(ids.insert(2));
      pass.draw(points(1), Object{row});
    }
  });
  expect_error(outcome, upload_pending, {"'ids'"});
  EXPECT_EQ(shot.submit().column(4), (Words{1, 1, 1, 0}));
}

struct Particle {
  std::uint32_t age;
  bool alive;
};
FERRY_FIELDS(Particle, age, alive);

TEST(Compute, WritesATableAndATextureThatADrawThenReads) {
  Rig rig;
  const std::string kernel = R"(
    @compute @workgroup_size(1) fn advance(@builtin(global_invocation_id) id: vec3u) {
      let particle: StoredParticle = particles[id.x];
      particles[id.x].age += surface(0).id * particle.alive;
      textureStore(canvas, vec2u(), vec4u(atomicAdd(&count, 0u) + 40));
    })";
  const Probe probe{"0",
                    {"particles[0].age", "particles[1].age", "particles[2].age",
                     "arrayLength(&particles)", "textureLoad(map, vec2u(), 0).x"}};
  const std::string both = kernel + probe.wgsl();
  const Frequency often = Frequency::per_frame;
  const auto family = value_of(rig.context.family(
      {{DrawnBy::ferry, both, {"advance"}}, {DrawnBy::ferry, both, {"vertex", "fragment"}}},
      {per_draw<Surface>("surface")},
      {webgpu::storage_array<Particle>("particles", often, webgpu::Access::read_write),
       webgpu::storage_buffer("count", often, "atomic<u32>", webgpu::Access::read_write),
       webgpu::storage_texture("canvas", often, WGPUTextureFormat_R32Uint),
       webgpu::texture("map", often, WGPUTextureSampleType_Uint)}));
  const Pipeline simulate = rig.pipeline(family[0]);
  const Pipeline show = rig.pipeline(family[1]);
  const auto image = rig.texture(0);
  const Words two{2};
  const auto count = rig.device.buffer(WGPUBufferUsage_Storage, 4, std::as_bytes(std::span(two)));
  auto table = value_of(rig.context.table<Particle>(family[0], "particles"));
  expect_error(table.buffer(), missing_value, {"empty"});
  std::vector<RowHandle> rows;
  for (int i = 0; i < 3; ++i) rows.push_back(value_of(table.insert({0, true})));

  for (std::uint32_t frame = 1; frame <= 2; ++frame) {
    // Its neighbours are set, and the table grows, but the middle row keeps what the shader wrote.
    value_of(table.set(rows[0], {5, false}));
    value_of(table.set(rows[2], {100, true}));
    while (table.size() < 50 * frame) value_of(table.insert({}));
    Shot shot(rig);
    shot.upload(table);
    const RecordCounts counts = shot.compute(simulate, [&](webgpu::Recorder& pass) {
      pass.bind("particles", table);
      pass.bind("count", webgpu::Buffer{count.get()});
      pass.bind("canvas", image.get());
      for (const std::uint32_t step : {1U, 10U}) pass.dispatch({3}, Surface{step});
    });
    EXPECT_EQ(counts.binds_saved, 1U);  // the second dispatch keeps the resources' group
    shot.batch(show, [&](webgpu::Batch& batch) {
      batch.bind("particles", table);
      batch.bind("map", image.get());
      batch.draw(points(5));
    });
    EXPECT_EQ(shot.submit().row(0, 5), (Words{5, 11 * frame, 111, 50 * frame, 42}));
  }
}

TEST(Tables, ThatMayBeWrittenCanBeReadByBothStagesInOnePass) {
  Rig rig;
  std::string in_fragment = Probe{"1", {"ids[0]"}}.wgsl();
  in_fragment.replace(in_fragment.find("value_at(x, draw)"), 17, "9u");
  const auto family = value_of(rig.context.family(
      {{DrawnBy::ferry, Probe{"0", {"ids[0]"}}.wgsl()}, {DrawnBy::ferry, in_fragment}}, {},
      {webgpu::storage_array<std::uint32_t>("ids", Frequency::per_frame,
                                            webgpu::Access::read_write)}));
  auto ids = value_of(rig.context.table<std::uint32_t>(family[0], "ids"));
  value_of(ids.insert(9));
  const std::array pipelines{rig.pipeline(family[0]), rig.pipeline(family[1])};
  Shot shot(rig);
  shot.upload(ids);
  shot.batch(pipelines[0], [&](webgpu::Batch& batch) {
    batch.bind("ids", ids);
    batch.draw(points(1));
    pipelines[1].use_in(batch);
    batch.draw(points(1));
  });
  EXPECT_EQ(shot.submit().column(2), (Words{9, 9}));
}

struct Eighty {
  Object object;
  std::array<std::uint32_t, 4> padded{};
};
FERRY_FIELDS(Eighty, object, padded);

/// A block array with a pipeline of the host's own.
struct Alone {
  Alone(DeviceKind kind, std::uint32_t count)
      : rig({}, kind), array(value_of(rig.context.block_array<Eighty>({.count = count}))) {
    WGPUBindGroupLayout group = array.layout();
    const WGPUPipelineLayoutDescriptor descriptor{.bindGroupLayoutCount = 1,
                                                  .bindGroupLayouts = &group};
    const auto layout = wgpu::own(wgpuDeviceCreatePipelineLayout(rig.device.handle(), &descriptor));
    pipeline = rig.render_pipeline(
        Probe{"b().object.row", {"b().object.id"}}.wgsl() + value_of(array.wgsl("b", 0)),
        layout.get());
  }

  /// `body` is given a function that draws one block.
  Picture frame(const std::function<void(const std::function<void(std::uint32_t)>&)>& body) {
    Shot shot(rig);
    shot.raw_pass([&](WGPURenderPassEncoder pass) {
      wgpuRenderPassEncoderSetPipeline(pass, pipeline.get());
      body([&](std::uint32_t index) {
        const webgpu::BlockOffset at = value_of(array.offset(index));
        wgpuRenderPassEncoderSetBindGroup(pass, 0, at.group, 1, &at.offset);
        wgpuRenderPassEncoderDraw(pass, 1, 1, 0, 0);
      });
    });
    array.upload();
    return shot.submit();
  }

  Rig rig;
  webgpu::BlockArray<Eighty> array;
  wgpu::Owned<WGPURenderPipeline> pipeline;
};

TEST(BlockArray, TakesItsStrideFromTheCreatedDeviceNotTheAdapter) {
  for (const DeviceKind kind : {DeviceKind::plain, DeviceKind::tight}) {
    Alone alone(kind, 3);
    WGPULimits adapter{};
    wgpuAdapterGetLimits(alone.rig.device.adapter(), &adapter);
    const std::uint32_t best = adapter.minUniformBufferOffsetAlignment;
    EXPECT_EQ(alone.array.binding_size(), 80);
    EXPECT_EQ(alone.array.stride(),
              kind == DeviceKind::plain ? 256 : (80 + best - 1) / best * best);
    const Picture picture = alone.frame([&](const auto& draw) {
      for (std::uint32_t i = 0; i < 3; ++i) value_of(alone.array.update(i, {{i, i + 1}}));
      for (std::uint32_t i = 0; i < 3; ++i) draw(i);
    });
    EXPECT_EQ(picture.column(3), sequence(1, 3));
    EXPECT_EQ(value_of(alone.array.offset(2)).offset, 2 * alone.array.stride());
    expect_error(alone.array.update(3, {}), limit_exceeded, {"block 3", "3 Eighty"});
  }
}

TEST(BlockArray, ValuesSetBeforeOneSubmitReachTheirOwnDraws) {
  Alone alone(DeviceKind::plain, 1);
  std::uint64_t buffers = 0;
  for (std::uint32_t frame = 0; frame < 4; ++frame) {
    const Picture picture = alone.frame([&](const auto& draw) {
      for (std::uint32_t i = 0; i < 200; ++i) {
        value_of(alone.array.update(0, {{i, frame + i}}));
        if (i % 50 == 0) alone.array.upload();
        draw(0);
      }
    });
    EXPECT_EQ(picture.column(200), sequence(frame, 200));
    if (frame == 0) buffers = alone.rig.context.statistics().buffers;
  }
  EXPECT_EQ(alone.rig.context.statistics().buffers, buffers);
}

TEST(BlockArray, FeedsARenderBundleThatWasRecordedOnce) {
  Alone alone(DeviceKind::plain, 2);
  Shot(alone.rig).submit();
  constexpr WGPUTextureFormat format = WGPUTextureFormat_RG32Uint;
  const WGPURenderBundleEncoderDescriptor descriptor{
      .colorFormatCount = 1, .colorFormats = &format, .sampleCount = 1};
  const auto encoder =
      wgpu::own(wgpuDeviceCreateRenderBundleEncoder(alone.rig.device.handle(), &descriptor));
  const webgpu::BlockOffset at = value_of(alone.array.offset(1));
  wgpuRenderBundleEncoderSetPipeline(encoder.get(), alone.pipeline.get());
  wgpuRenderBundleEncoderSetBindGroup(encoder.get(), 0, at.group, 1, &at.offset);
  wgpuRenderBundleEncoderDraw(encoder.get(), 1, 1, 0, 0);
  const auto bundle = wgpu::own(wgpuRenderBundleEncoderFinish(encoder.get(), nullptr));
  for (const std::uint32_t id : {5U, 6U}) {
    Shot shot(alone.rig);
    value_of(alone.array.update(1, {{0, id}}));
    alone.array.upload();
    shot.raw_pass([list = bundle.get()](WGPURenderPassEncoder pass) {
      wgpuRenderPassEncoderExecuteBundles(pass, 1, &list);
    });
    EXPECT_EQ(shot.submit().row(0), Words{id});
  }
}

TEST(BlockArray, IsSplitPastTheLargestBufferAndWritesLittle) {
  Alone alone(DeviceKind::small, 10'000);
  for (const std::uint32_t first : {1U, 2000U}) {
    const Picture picture = alone.frame([&](const auto& draw) {
      for (std::uint32_t i = 0; i < 100; ++i) {
        value_of(alone.array.update(i * 101, {{i, first + i}}));
        draw(i * 101);
      }
    });
    EXPECT_EQ(picture.column(100), sequence(first, 100));
  }
  const webgpu::Statistics before = alone.rig.context.statistics();
  EXPECT_GT(before.buffer_bytes, alone.rig.device.limits().maxBufferSize);
  alone.frame([&](const auto&) { value_of(alone.array.update(9999, {})); });
  EXPECT_EQ(alone.rig.context.statistics().writes, before.writes + 1);
  EXPECT_EQ(alone.rig.context.statistics().bytes_written, before.bytes_written + 80);
}

}  // namespace
}  // namespace ferry::test::lasting_test
