// A recorder's state, its errors, and frames that are never submitted.
#include <cstring>

#include "support/heap.hpp"
#include "support/unread_errors.hpp"
#include "webgpu/scene.hpp"

namespace ferry::test::recorder_test {
namespace {

using namespace scene;
using wgpu::own;

/// A colour target of the probes' size, with a stencil buffer that starts as 5.
struct StencilTarget {
  explicit StencilTarget(const Rig& rig)
      : color(rig.attachment(WGPUTextureFormat_RG32Uint, WGPUTextureUsage_CopySrc)),
        stencil(rig.attachment(WGPUTextureFormat_Depth24PlusStencil8, WGPUTextureUsage_CopySrc)) {}

  /// It draws where the stencil equals the reference, in the bits of `mask`.
  static Pipeline pipeline(const webgpu::Program& program, std::uint32_t mask) {
    const WGPUColorTargetState target{.format = WGPUTextureFormat_RG32Uint,
                                      .writeMask = WGPUColorWriteMask_All};
    const WGPUFragmentState fragment{.targetCount = 1, .targets = &target};
    const WGPUStencilFaceState equal{WGPUCompareFunction_Equal, WGPUStencilOperation_Keep,
                                     WGPUStencilOperation_Keep, WGPUStencilOperation_Keep};
    const WGPUDepthStencilState tests{.format = WGPUTextureFormat_Depth24PlusStencil8,
                                      .depthCompare = WGPUCompareFunction_Always,
                                      .stencilFront = equal,
                                      .stencilBack = equal,
                                      .stencilReadMask = mask};
    return {program, own(value_of(program.create_render_pipeline(
                         {.primitive = {.topology = WGPUPrimitiveTopology_PointList},
                          .depthStencil = &tests,
                          .multisample = {.count = 1, .mask = ~0U},
                          .fragment = &fragment})))};
  }

  [[nodiscard]] wgpu::Owned<WGPURenderPassEncoder> begin(WGPUCommandEncoder encoder) const {
    const WGPURenderPassColorAttachment colors{.view = color_view.get(),
                                               .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                               .loadOp = WGPULoadOp_Clear,
                                               .storeOp = WGPUStoreOp_Store};
    const WGPURenderPassDepthStencilAttachment stencils{.view = stencil_view.get(),
                                                        .depthLoadOp = WGPULoadOp_Clear,
                                                        .depthStoreOp = WGPUStoreOp_Discard,
                                                        .stencilLoadOp = WGPULoadOp_Clear,
                                                        .stencilStoreOp = WGPUStoreOp_Discard,
                                                        .stencilClearValue = 5};
    const WGPURenderPassDescriptor descriptor{.colorAttachmentCount = 1,
                                              .colorAttachments = &colors,
                                              .depthStencilAttachment = &stencils};
    return own(wgpuCommandEncoderBeginRenderPass(encoder, &descriptor));
  }

  wgpu::Owned<WGPUTexture> color;
  wgpu::Owned<WGPUTexture> stencil;
  wgpu::Owned<WGPUTextureView> color_view = own(wgpuTextureCreateView(color.get(), nullptr));
  wgpu::Owned<WGPUTextureView> stencil_view = own(wgpuTextureCreateView(stencil.get(), nullptr));
};

TEST(DynamicState, KeepsItsPlaceInABatchAndARepeatEndsNoRun) {
  Rig rig;
  const StencilTarget target(rig);
  const auto program = value_of(
      rig.context.program(DrawnBy::ferry, object_probe.wgsl(), {per_draw<Object>("object")}));
  // The masks differ, since Dawn returns one handle for equal pipelines.
  const std::array pipelines{StencilTarget::pipeline(program, 0xFF),
                             StencilTarget::pipeline(program, 0x7F)};
  const auto column_of = [](std::uint32_t row) { return row / 4 * 3; };
  const auto passes = [](std::uint32_t row) { return row < 6 || row >= 10; };
  Shot shot(rig);
  const auto raw = target.begin(shot.encoder());
  webgpu::Recorder pass = shot.frame().record(raw.get());
  pass.batch([&](webgpu::Batch& batch) {
    for (std::uint32_t row = 0; row < 16; ++row) {
      pipelines[row / 14].use_in(batch);
      batch.viewport(static_cast<float>(column_of(row)), 0, 32, Picture::height);
      batch.stencil_reference(passes(row) ? 5 : 6);
      batch.draw(points(1), Object{row, 1 + row});
    }
  });
  wgpuRenderPassEncoderEnd(raw.get());
  EXPECT_EQ(value_of(pass.finish()).draw_calls, 7U);
  Picture picture = shot.submit();
  const std::vector<std::byte> bytes = rig.device.read(target.color.get(), 8);
  std::memcpy(picture.texels.data(), bytes.data(), bytes.size());
  for (std::uint32_t row = 0; row < 16; ++row) {
    for (std::uint32_t x = 0; x < 12; ++x) {
      EXPECT_EQ(picture.texels[row * Picture::width + x][0],
                x == column_of(row) && passes(row) ? 1 + row : 0)
          << x << ", " << row;
    }
  }
}

TEST(UnreadErrors, AreReportedOnceAndFailNothingLater) {
  for (const bool has_log : {true, false}) {
    Reports reports(has_log);
    Rig rig({Route::automatic}, DeviceKind::plain, {.log = reports.log()});
    const Pipeline pipeline = rig.pipeline(object_probe, {per_draw<Object>("object")});
    Shot shot(rig);
    shot.raw_pass([&](WGPURenderPassEncoder raw) {
      const auto good = [&] {
        webgpu::Recorder pass = shot.frame().record(raw);
        pipeline.use_in(pass);
        pass.draw(points(1), Object{0, 1});
        return pass;
      };
      expect_reported_once(reports, "'nowhere'", good, [&] {
        webgpu::Recorder pass = good();
        pass.set("nowhere", Object{});
        return pass;
      });
      expect_reported_once(reports, "frame 3", good,
                           [&] { return rig.context.begin_frame(3, 3).record(raw); });
    });
    reports.expect("", [&] {
      auto table = value_of(rig.context.table<Object>(pipeline.program, "object"));
      expect_error(shot.frame().upload(nullptr, table), ErrorCode::invalid_argument);
      shot.batch(pipeline, [](auto& batch) { batch.draw(points(1), Object{1, 2}); });
    });
    EXPECT_EQ(shot.submit().column(2), (Words{1, 2}));
  }
}

struct Half {
  std::uint16_t bits;
};
FERRY_SCALAR(Half, f16);

TEST(RuntimeArrays, OfAnOddCountOfHalvesAreRefusedForThatReason) {
  Rig rig;
  if (wgpuDeviceHasFeature(rig.device.handle(), WGPUFeatureName_ShaderF16) == 0)
    GTEST_SKIP() << "the device has no f16";
  const Pipeline pipeline =
      rig.pipeline({"0", {"arrayLength(&halves)"}}, {per_draw<std::vector<Half>>("halves")});
  for (const std::uint32_t count : {0U, 1U, 2U, 3U, 4U, 101U}) {
    Shot shot(rig);
    const auto outcome = shot.pass([&](webgpu::Recorder& pass) {
      pipeline.use_in(pass);
      pass.draw(points(1), std::vector<Half>(count));
    });
    EXPECT_EQ(shot.submit().row(0), Words{count % 2 == 0 ? count : 0});
    if (count == 0) expect_error(outcome, ErrorCode::invalid_argument, {"too short"});
    if (count % 2 == 1) expect_error(outcome, ErrorCode::invalid_argument, {"multiples of 4"});
  }
}

using Minimised = testing::TestWithParam<Way>;
INSTANTIATE_TEST_SUITE_P(On, Minimised, testing::ValuesIn(every_way), way_name);

TEST_P(Minimised, AFrameThatIsAbandonedAgainAndAgainHoldsFlatMemory) {
  Rig rig(GetParam());
  Programs family(rig, GetParam().route);
  const std::array textures{rig.texture(1), rig.texture(2)};
  auto material = value_of(rig.context.material(family.program(), {}));
  auto array = value_of(rig.context.block_array<Camera>({.count = 4}));
  const RowHandle row = value_of(family.table->insert({0, 0}));
  const auto record = [&](Shot& shot, std::uint32_t id) {
    value_of(material.set(Surface{id}));
    value_of(material.bind("map", textures[id % 2].get()));
    value_of(family.table->set(row, {0, id}));
    for (int twice = 0; twice < 2; ++twice) {
      value_of(array.update(id % 4, {id}));
      value_of(array.offset(id % 4));
    }
    array.upload();
    shot.upload(*family.table);
    shot.batch(family.pipelines[0], [&](webgpu::Batch& batch) {
      batch.set(Camera{id});
      batch.draw(all_values, (*family.table)[row], material);
      batch.draw(all_values, Object{1, id}, material);
    });
  };
  const auto submit = [&](std::uint32_t id) {
    Shot shot(rig);
    record(shot, id);
    EXPECT_EQ(shot.submit().row(0, 4), (Words{id, id, id, 1 + id % 2}));
  };
  submit(1);

  std::uint64_t early_bytes = 0;
  std::uint64_t early_heap = 0;
  for (std::uint32_t attempt = 0; attempt < 2000; ++attempt) {
    if (attempt == 500) {
      early_bytes = rig.context.statistics().buffer_bytes;
      early_heap = heap_bytes();
    }
    Shot shot(rig);
    record(shot, attempt);
    shot.abandon();
    rig.device.wait();
  }
  // The heap has WebGPU's own memory too, and so that of writes which wait for a submit.
  EXPECT_LE(heap_bytes(), early_heap + (256U << 10));
  EXPECT_EQ(rig.context.statistics().buffer_bytes, early_bytes);
  submit(7);
}

}  // namespace
}  // namespace ferry::test::recorder_test
