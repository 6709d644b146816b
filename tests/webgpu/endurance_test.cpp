// One host uses the whole API while WebGPU's calls fail, on a lost device, and for many frames.
#include <gmock/gmock.h>

#include <set>

#include "random/dice.hpp"
#include "webgpu/calls.hpp"
#include "webgpu/scene.hpp"

namespace ferry::test::endurance_test {
namespace {

using scene::Camera;
using scene::Surface;

const Probe probe{
    "object(draw).row",
    {"object(draw).id + camera().id", "surface(draw).id", "textureLoad(map, vec2u(), 0).x"}};
constexpr const char* keeps_all = R"(@compute @workgroup_size(1) fn keep() {
  for (var i = 0u; i < arrayLength(&listed); i++) {
    if (listed[i].instances != 0) { visible.draws[atomicAdd(&visible.count, 1u)] = listed[i]; }
  }
})";

std::set<std::string> failed_calls;

/// Calls ferry with the faults armed. A call of WebGPU's that failed must be in its error.
template <class Call>
auto watched(const Call& call) {
  calls::Faults& faults = calls::faults();
  faults.is_armed = true;
  auto result = call();
  faults.is_armed = false;
  const char* const failed = std::exchange(faults.failed, nullptr);
  if (failed == nullptr) return result;
  faults.successes_left = INT64_MAX;
  expect_error(result, ErrorCode::driver_failure, {failed});
  failed_calls.insert(failed);
  return result;
}

/// The same, and once more if that failed, which must then succeed.
template <class Call>
auto retried(const Call& call) {
  auto first = watched(call);
  return value_of(first ? std::move(first) : call());
}

/// Draws `count` objects from a list, the same picked on the GPU, and as many from a batch.
class Game {
 public:
  static constexpr std::uint32_t count = 12;

  Game(WGPUDevice device, Way way, bool is_open, std::array<WGPUTextureView, 2> maps)
      : maps_(maps),
        context_(retried([&] {
          return webgpu::Context::adopt({device, nullptr, !way.chunks});
        })),
        program_(retried([&] { return make_program(way.route, is_open); })),
        picker_(retried([&] {
          return context_.program(
              DrawnBy::ferry, keeps_all, {},
              {webgpu::storage_array<ListedDraw>("listed", Frequency::per_frame),
               webgpu::picked_draws("visible", Frequency::per_frame)});
        })),
        picking_(wgpu::own(retried([&] { return picker_.create_compute_pipeline(); }))),
        table_(retried([&] { return context_.table<Object>(program_, "object"); })),
        list_(retried([&] { return context_.draw_list(program_, table_); })),
        visible_(retried([&] { return context_.gpu_draw_list(list_); })),
        picks_(way.route == Route::batch && !way.chunks) {
    create_pipeline();
    for (std::uint32_t i = 0; i < count; ++i) edit(i);
    while (idle_rows_.size() < 200) idle_rows_.push_back(value_of(table_.insert({})));
    retried([&] { return context_.block_array<Object>({.count = 4}); });
  }

  /// Gives an object a new row, material and draw.
  void edit(std::uint32_t i) {
    Thing& thing = things_[i];
    if (list_.contains(thing.draw)) {
      value_of(list_.erase(thing.draw));
      value_of(table_.erase(thing.row));
    }
    thing.id = ++last_id_;
    thing.row = value_of(table_.insert({i, thing.id}));
    thing.material = retried([&] {
      return context_.material(program_, {{"map", maps_[0]}}, Surface{thing.id});
    });
    thing.draw = value_of(list_.insert(points(3), thing.row, thing.material));
    retried([&] { return thing.material.bind("map", maps_[1]); });
    retried([&] { return thing.material.set(Surface{thing.id + 1}); });
  }

  void reload() {
    program_ = retried([&] { return context_.reload(program_, probe.wgsl()); });
    create_pipeline();
  }

  /// Records a frame, in which `in_pass` must begin and end a render pass around its argument.
  /// Returns false if a call failed.
  bool record(
      WGPUCommandEncoder encoder,
      const std::function<void(const std::function<void(WGPURenderPassEncoder)>&)>& in_pass) {
    ++number_;
    // So many scattered rows take a dispatch.
    for (std::size_t i = 0; i < idle_rows_.size(); i += 2) value_of(table_.set(idle_rows_[i], {}));
    frame_ = context_.begin_frame(number_, number_ - 1);
    if (!watched([&] { return frame_->upload(encoder, list_); }) || (picks_ && !pick(encoder)))
      return false;
    bool is_whole = false;
    in_pass([&](WGPURenderPassEncoder raw) {
      is_whole = static_cast<bool>(watched([&] { return draw(raw); }));
    });
    return is_whole;
  }

  void abandon() {
    value_of(frame_->abandon());
    --number_;
  }

  void check(const Picture& picture) const {
    for (std::uint32_t i = 0; i < count; ++i) {
      const std::uint32_t id = things_[i].id;
      ASSERT_EQ(picture.row(i, 3), (Words{id + camera(), id, 10})) << i;
      ASSERT_EQ(picture.row(count + i, 3), (Words{i + camera(), id + 1, 11})) << i;
    }
  }

  [[nodiscard]] std::uint64_t bytes() const { return context_.statistics().buffer_bytes; }

 private:
  struct Thing {
    std::uint32_t id = 0;
    RowHandle row;
    DrawHandle draw;
    webgpu::Material material;
  };

  [[nodiscard]] std::uint32_t camera() const { return static_cast<std::uint32_t>(number_); }

  [[nodiscard]] Result<webgpu::Program> make_program(Route route, bool is_open) const {
    // An open layout makes a placeholder for each resource.
    const webgpu::LayoutInfo info{
        {per_draw<Object>("object", route), per_frame<Camera>("camera"),
         per_material<Surface>("surface")},
        {webgpu::texture("map", Frequency::per_material, WGPUTextureSampleType_Uint),
         webgpu::sampler("unread", Frequency::per_frame)}};
    if (!is_open)
      return context_.program(DrawnBy::ferry, probe.wgsl(), info.blocks, info.resources);
    const auto layout = context_.layout(info);
    return layout ? context_.program(*layout, {DrawnBy::ferry, probe.wgsl()}) : layout.error();
  }

  void create_pipeline() {
    const WGPUColorTargetState target{.format = WGPUTextureFormat_RG32Uint,
                                      .writeMask = WGPUColorWriteMask_All};
    const WGPUFragmentState fragment{.targetCount = 1, .targets = &target};
    pipeline_ = wgpu::own(retried([&] {
      return program_.create_render_pipeline(
          {.primitive = {.topology = WGPUPrimitiveTopology_PointList},
           .multisample = {.count = 1, .mask = ~0U},
           .fragment = &fragment});
    }));
  }

  bool pick(WGPUCommandEncoder encoder) {
    const auto raw = wgpu::own(wgpuCommandEncoderBeginComputePass(encoder, nullptr));
    const auto done = watched([&] {
      webgpu::Recorder pass = frame_->record(raw.get());
      pass.use(picker_, picking_.get());
      pass.bind("listed", list_);
      pass.dispatch_into(visible_, "visible", {});
      return pass.finish();
    });
    wgpuComputePassEncoderEnd(raw.get());
    return static_cast<bool>(done);
  }

  Result<RecordCounts> draw(WGPURenderPassEncoder raw) {
    webgpu::Recorder pass = frame_->record(raw);
    pass.use(program_, pipeline_.get());
    pass.set(Camera{camera()});
    picks_&& number_ % 2 == 0 ? pass.draw(visible_) : pass.draw(list_);
    pass.batch(number_ % 3 == 0 ? Order::any : Order::as_given, [&](webgpu::Batch& batch) {
      for (std::uint32_t i = 0; i < count; ++i) {
        if (i % 2 == 0) {
          batch.draw(points(3), things_[i].material, Object{count + i, i});
        } else {
          batch.bind("map", maps_[1]);
          batch.draw(points(3), Surface{things_[i].id + 1}, pass.store(Object{count + i, i}));
        }
      }
    });
    return pass.finish();
  }

  std::array<WGPUTextureView, 2> maps_;
  webgpu::Context context_;
  webgpu::Program program_;
  webgpu::Program picker_;
  wgpu::Owned<WGPURenderPipeline> pipeline_;
  wgpu::Owned<WGPUComputePipeline> picking_;
  webgpu::Table<Object> table_;
  DrawList list_;
  GpuDrawList visible_;
  bool picks_;
  std::array<Thing, count> things_{};
  std::vector<RowHandle> idle_rows_;
  std::uint32_t last_id_ = 0;
  FrameNumber number_ = 0;
  std::optional<webgpu::Frame> frame_;
};

class Endurance : public testing::TestWithParam<Way> {
 protected:
  [[nodiscard]] Game start(bool is_open) const {
    return {rig.device.handle(), GetParam(), is_open, {ten.get(), eleven.get()}};
  }

  /// What a failed frame did record is submitted or abandoned by turns, and the frame made again.
  void play(Game& game, bool is_checked = true) {
    for (bool is_whole = false; !is_whole;) {
      Shot shot(rig);
      is_whole = game.record(shot.encoder(), [&](const auto& body) { shot.raw_pass(body); });
      if (is_whole && is_checked) {
        game.check(shot.submit());
      } else if (is_whole || ++failed_frames % 2 == 0) {
        rig.device.submit(shot.encoder());
      } else {
        game.abandon();
      }
    }
  }

  Rig rig{GetParam()};
  const wgpu::Owned<WGPUTextureView> ten = rig.texture(10);
  const wgpu::Owned<WGPUTextureView> eleven = rig.texture(11);
  const std::int64_t references_before = calls::references();
  int failed_frames = 0;
};
INSTANTIATE_TEST_SUITE_P(On, Endurance,
                         testing::Values(Way{Route::dynamic}, Way{Route::batch},
                                         Way{Route::batch, true}),
                         way_name);

TEST_P(Endurance, EachFailingCallIsReportedAndLosesNothing) {
  failed_calls.clear();
  const bool is_open = GetParam().route == Route::batch && !GetParam().chunks;
  for (std::int64_t successes = 0, has_failed = 1; has_failed != 0; ++successes) {
    SCOPED_TRACE(successes);
    calls::faults().successes_left = successes;
    {
      Game game = start(is_open);
      play(game, false);
      game.reload();
      game.edit(3);
      ASSERT_NO_FATAL_FAILURE(play(game));
    }
    has_failed = std::exchange(calls::faults().successes_left, INT64_MAX) > successes ? 1 : 0;
    ASSERT_EQ(calls::references(), references_before);
  }
  EXPECT_EQ(failed_calls.size(), is_open ? 11U : 8U) << testing::PrintToString(failed_calls);
  EXPECT_GT(failed_frames, 2);
}

TEST_P(Endurance, ASoakHoldsFlatMemory) {
  const char* const asked = std::getenv("FERRY_SOAK_FRAMES");
  const int frames = asked != nullptr ? std::stoi(asked) : 400;
  {
    Game game = start(false);
    Dice dice(1);
    std::array<std::uint64_t, 2> most_bytes{};
    std::array<std::int64_t, 2> most_references{};
    for (int frame = 0; frame < frames; ++frame) {
      for (std::uint32_t edits = dice.below(4); edits > 0; --edits)
        game.edit(dice.below(Game::count));
      if (frame % 50 == 49) game.reload();
      if (dice.one_in(4)) {
        Shot shot(rig);
        game.record(shot.encoder(), [&](const auto& body) { shot.raw_pass(body); });
        game.abandon();
      } else {
        ASSERT_NO_FATAL_FAILURE(play(game, dice.one_in(10))) << frame;
      }
      const std::size_t half = frame < frames / 2 ? 0 : 1;
      most_bytes[half] = std::max(most_bytes[half], game.bytes());
      most_references[half] =
          std::max(most_references[half], calls::references() - references_before);
    }
    EXPECT_LE(most_bytes[1], most_bytes[0] * 5 / 4);
    EXPECT_LE(most_references[1], most_references[0] * 5 / 4);
  }
  EXPECT_EQ(calls::references(), references_before);
}

TEST(LostDevice, CallsStaySafeAndNothingLeaks) {
  const std::int64_t before = calls::references();
  {
    const wgpu::Device device({.features = {WGPUFeatureName_IndirectFirstInstance}});
    const WGPUTextureDescriptor texel{
        .usage = WGPUTextureUsage_TextureBinding | WGPUTextureUsage_RenderAttachment,
        .dimension = WGPUTextureDimension_2D,
        .size = {1, 1, 1},
        .format = WGPUTextureFormat_RG32Uint,
        .mipLevelCount = 1,
        .sampleCount = 1};
    const auto new_view = [&] {
      return wgpu::own(wgpuTextureCreateView(
          wgpu::own(wgpuDeviceCreateTexture(device.handle(), &texel)).get(), nullptr));
    };
    const auto map = new_view();
    const auto target = new_view();
    Game game(device.handle(), {Route::batch, wgpu::in_compatibility_mode()}, false,
              {map.get(), map.get()});
    device.check();
    wgpuDeviceDestroy(device.handle());
    for (std::uint32_t frame = 0; frame < 3; ++frame) {
      game.edit(frame);
      game.reload();
      const auto encoder = wgpu::own(wgpuDeviceCreateCommandEncoder(device.handle(), nullptr));
      EXPECT_TRUE(game.record(encoder.get(), [&](const auto& body) {
        const WGPURenderPassColorAttachment color{.view = target.get(),
                                                  .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                                  .loadOp = WGPULoadOp_Clear,
                                                  .storeOp = WGPUStoreOp_Store};
        const WGPURenderPassDescriptor descriptor{.colorAttachmentCount = 1,
                                                  .colorAttachments = &color};
        const auto pass = wgpu::own(wgpuCommandEncoderBeginRenderPass(encoder.get(), &descriptor));
        body(pass.get());
        wgpuRenderPassEncoderEnd(pass.get());
      }));
    }
    game.abandon();
  }
  EXPECT_EQ(calls::references(), before);
}

}  // namespace
}  // namespace ferry::test::endurance_test
