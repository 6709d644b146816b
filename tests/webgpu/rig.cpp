#include "webgpu/rig.hpp"

#include <algorithm>
#include <cstring>
#include <map>

namespace ferry::test {
namespace {

using wgpu::own;

constexpr WGPUTextureFormat target_format = WGPUTextureFormat_RG32Uint;

void make_small(WGPULimits& limits) {
  limits.maxBufferSize = 1 << 20;
  limits.maxStorageBufferBindingSize = 32 << 10;
  limits.maxUniformBufferBindingSize = 16 << 10;
}

/// Compatibility mode gives the vertex stage storage buffers only on request.
void ask_for_vertex_storage([[maybe_unused]] WGPULimits& wanted) {
#ifdef WGPU_COMPATIBILITY_MODE_LIMITS_INIT
  static WGPUCompatibilityModeLimits stages = WGPU_COMPATIBILITY_MODE_LIMITS_INIT;
  stages.maxStorageBuffersInVertexStage = 4;
  wanted.nextInChain = &stages.chain;
#endif
}

class Devices : public testing::Environment {
 public:
  const wgpu::Device& get(DeviceKind kind, Way way) {
    const bool asks = wgpu::in_compatibility_mode() && !way.chunks;
    const auto limits = [&](WGPULimits& wanted, const WGPULimits& adapter) {
      if (asks) ask_for_vertex_storage(wanted);
      if (kind == DeviceKind::tight) {
        wanted.minUniformBufferOffsetAlignment = adapter.minUniformBufferOffsetAlignment;
      } else if (kind == DeviceKind::small) {
        make_small(wanted);
      }
    };
    const wgpu::DeviceOptions options{
        limits, {WGPUFeatureName_ShaderF16, WGPUFeatureName_IndirectFirstInstance}, way.multi_draw};
    return made_.try_emplace({kind, asks, way.multi_draw}, options).first->second;
  }
  [[nodiscard]] bool is_small(WGPUDevice device) const {
    return std::ranges::any_of(made_, [&](const auto& made) {
      return std::get<DeviceKind>(made.first) == DeviceKind::small &&
             made.second.handle() == device;
    });
  }
  void TearDown() override { made_.clear(); }

 private:
  std::map<std::tuple<DeviceKind, bool, bool>, wgpu::Device> made_;
};

// GoogleTest owns it.
Devices* const devices = static_cast<Devices*>(testing::AddGlobalTestEnvironment(new Devices));

wgpu::Owned<WGPUTexture> make_texture(const wgpu::Device& device, WGPUExtent3D size,
                                      WGPUTextureFormat format, WGPUTextureUsage usage) {
  const WGPUTextureDescriptor descriptor{.usage = usage,
                                         .dimension = WGPUTextureDimension_2D,
                                         .size = size,
                                         .format = format,
                                         .mipLevelCount = 1,
                                         .sampleCount = 1};
  return own(wgpuDeviceCreateTexture(device.handle(), &descriptor));
}

}  // namespace

// Dawn raises a limit that is below WebGPU's default. The linker sends the calls of ferry and of
// the tests here, so that they still see the small device's limits, though only wgpu-native
// enforces them. NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
#ifdef FERRY_ON_DAWN
extern "C" WGPUStatus __real_wgpuDeviceGetLimits(WGPUDevice device, WGPULimits* limits);
extern "C" WGPUStatus __wrap_wgpuDeviceGetLimits(WGPUDevice device, WGPULimits* limits) {
  const WGPUStatus status = __real_wgpuDeviceGetLimits(device, limits);
  if (devices->is_small(device)) make_small(*limits);
  return status;
}
#endif
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

std::string way_name(const testing::TestParamInfo<Way>& way) {
  if (way.param.multi_draw) return "multi_draw";
  return way.param.chunks ? "chunks" : std::string(to_string(way.param.route));
}

std::string Probe::wgsl() const {
  std::string cases;
  for (std::size_t i = 0; i < values.size(); ++i)
    cases += "    case " + std::to_string(i) + "u: { return " + values[i] + "; }\n";
  return functions + "\nfn value_at(x: u32, draw: u32) -> u32 {\n  switch x {\n" + cases +
         R"(    default: { return 0u; }
  }
}
struct Varyings {
  @builtin(position) position: vec4f,
  @location(0) @interpolate(flat, either) draw: u32,
  @location(1) @interpolate(flat, either) value: u32,
}
@vertex fn vertex(@builtin(vertex_index) x: u32, @builtin(instance_index) draw: u32) -> Varyings {
  let texel = vec2f(f32(x), f32()" +
         row + R"()) + 0.5;
  return Varyings(vec4f(texel.x / 32 - 1, 1 - texel.y / 1024, 0, 1), draw, value_at(x, draw));
}
@fragment fn fragment(in: Varyings) -> @location(0) vec2u {
  return vec2u(in.value, value_at(u32(in.position.x), in.draw));
})";
}

Words Picture::row(std::size_t y, std::size_t count) const {
  Words values;
  for (std::size_t x = 0; x < count; ++x) {
    const auto& [vertex, fragment] = texels.at(y * width + x);
    EXPECT_EQ(vertex, fragment) << "the stages disagree on value " << x << " of row " << y;
    values.push_back(vertex);
  }
  return values;
}

Words Picture::column(std::size_t count) const {
  Words values;
  for (std::size_t y = 0; y < count; ++y) values.push_back(row(y).front());
  return values;
}

Shot::Shot(Rig& rig)
    : rig_(rig),
      frame_(rig.context.begin_frame(rig.next_frame_, rig.next_frame_ - 1)),
      encoder_(rig.device.encoder()) {
  ++rig.next_frame_;
}

void Shot::raw_pass(const std::function<void(WGPURenderPassEncoder)>& body) {
  const auto view = own(wgpuTextureCreateView(rig_.target_.get(), nullptr));
  const WGPURenderPassColorAttachment color{
      .view = view.get(),
      .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
      .loadOp = std::exchange(cleared_, true) ? WGPULoadOp_Load : WGPULoadOp_Clear,
      .storeOp = WGPUStoreOp_Store};
  const WGPURenderPassDescriptor descriptor{.colorAttachmentCount = 1, .colorAttachments = &color};
  const auto pass = own(wgpuCommandEncoderBeginRenderPass(encoder(), &descriptor));
  body(pass.get());
  wgpuRenderPassEncoderEnd(pass.get());
}

Result<RecordCounts> Shot::pass(const std::function<void(webgpu::Recorder&)>& body) {
  Result<RecordCounts> finished = RecordCounts{};
  raw_pass([&](WGPURenderPassEncoder pass) {
    webgpu::Recorder recorder = frame_.record(pass);
    body(recorder);
    finished = recorder.finish();
  });
  return finished;
}

RecordCounts Shot::batch(const Pipeline& pipeline,
                         const std::function<void(webgpu::Batch&)>& body) {
  return value_of(pass([&](webgpu::Recorder& recorder) {
    pipeline.use_in(recorder);
    recorder.batch(body);
  }));
}

RecordCounts Shot::compute(const Pipeline& pipeline,
                           const std::function<void(webgpu::Recorder&)>& body) {
  const auto pass = own(wgpuCommandEncoderBeginComputePass(encoder(), nullptr));
  webgpu::Recorder recorder = frame_.record(pass.get());
  pipeline.use_in(recorder);
  body(recorder);
  wgpuComputePassEncoderEnd(pass.get());
  return value_of(recorder.finish());
}

Picture Shot::submit() {
  rig_.device.submit(encoder());
  const std::vector<std::byte> bytes = rig_.device.read(rig_.target_.get(), 8);
  Picture picture{decltype(Picture::texels)(bytes.size() / 8)};
  std::memcpy(picture.texels.data(), bytes.data(), bytes.size());
  return picture;
}

void Shot::abandon() {
  value_of(frame_.abandon());
  --rig_.next_frame_;
}

// No adapter is named, so that the batch route takes storage buffers on every driver. In
// compatibility mode, ferry must find out for itself that a device has none for the vertex stage.
Rig::Rig(Way way, DeviceKind kind, const webgpu::Options& options)
    : device(devices->get(kind, way)),
      has_multi_draw(device.has_multi_draw() && !device.driver().starts_with("Mesa 22")),
      context(value_of(
          webgpu::Context::adopt({device.handle(), has_multi_draw ? device.adapter() : nullptr,
                                  !way.chunks || wgpu::in_compatibility_mode()},
                                 options))),
      target_(attachment(target_format, WGPUTextureUsage_CopySrc)) {}

Rig::~Rig() { EXPECT_NO_THROW(device.check()); }

wgpu::Owned<WGPURenderPipeline> Rig::render_pipeline(const std::string& wgsl,
                                                     WGPUPipelineLayout layout) const {
  const auto module = device.shader(wgsl);
  const WGPUColorTargetState target{.format = target_format, .writeMask = WGPUColorWriteMask_All};
  const WGPUFragmentState fragment{.module = module.get(),
                                   .entryPoint = wgpu::view_of("fragment"),
                                   .targetCount = 1,
                                   .targets = &target};
  const WGPURenderPipelineDescriptor descriptor{
      .layout = layout,
      .vertex = {.module = module.get(), .entryPoint = wgpu::view_of("vertex")},
      .primitive = {.topology = WGPUPrimitiveTopology_PointList},
      .multisample = {.count = 1, .mask = ~0U},
      .fragment = &fragment};
  auto made = own(wgpuDeviceCreateRenderPipeline(device.handle(), &descriptor));
  device.check();
  return made;
}

Pipeline Rig::pipeline(const Result<webgpu::Program>& made) const {
  const webgpu::Program program = value_of(made);
  const char* kernel = program.entry_point(Stage::compute);
  if (kernel == nullptr) return {program, render_pipeline(program.wgsl(), program.layout())};
  auto compute = own(value_of(program.create_compute_pipeline()));
  device.check();
  return {program, nullptr, std::move(compute)};
}

wgpu::Owned<WGPUTexture> Rig::attachment(WGPUTextureFormat format, WGPUTextureUsage usage) const {
  return make_texture(device, {Picture::width, Picture::height, 1}, format,
                      WGPUTextureUsage_RenderAttachment | usage);
}

wgpu::Owned<WGPUTextureView> Rig::texture(std::uint32_t texel) const {
  const WGPUExtent3D size{1, 1, 1};
  const auto made = make_texture(
      device, size, WGPUTextureFormat_R32Uint,
      WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopyDst | WGPUTextureUsage_StorageBinding);
  const WGPUTexelCopyTextureInfo to{.texture = made.get(), .aspect = WGPUTextureAspect_All};
  const WGPUTexelCopyBufferLayout layout{0, sizeof texel, 1};
  wgpuQueueWriteTexture(device.queue(), &to, &texel, sizeof texel, &layout, &size);
  return own(wgpuTextureCreateView(made.get(), nullptr));
}

}  // namespace ferry::test
