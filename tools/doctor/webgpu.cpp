#include "doctor/webgpu.hpp"

#include <bit>
#include <deque>
#include <ostream>

#include <glm/vec4.hpp>

#include "doctor/report.hpp"
#include "host/clock.hpp"
#include "host/webgpu.hpp"
#include "wgpu/pipeline.hpp"

namespace ferry::tool::doctor::on_webgpu {
namespace {

struct Quarters {
  std::array<glm::vec4, 4> colors;
};
FERRY_FIELDS(Quarters, colors);

constexpr const char* quarters_wgsl = R"(
struct Corner {
  @builtin(position) position: vec4f,
  @location(0) @interpolate(flat, either) draw: u32,
}
@vertex fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) draw: u32) -> Corner {
  return Corner(vec4f(f32(index & 1) * 4 - 1, f32(index & 2) * 2 - 1, 0, 1), draw);
}
@fragment fn fragment(in: Corner) -> @location(0) vec4f {
  return quarters(in.draw).colors[2 * u32(in.position.y > 4) + u32(in.position.x > 4)];
})";

class WebGpuRun final : public Run {
 public:
  WebGpuRun(const wgpu::Device& device, Route route)
      : device_(device),
        context_(host::adopt(device, {.route_rules = ""})),  // FERRY_ROUTES must not swap the route
        program_(host::value_or_throw(context_.program(DrawnBy::ferry, quarters_wgsl,
                                                       {per_draw<Quarters>("quarters", route)}))),
        stopwatch_(device) {
    const wgpu::TargetOptions picture{{picture_side, picture_side}, WGPUTextureFormat_RGBA32Float};
    while (pictures_.size() < trial_frames) pictures_.emplace_back(device, picture);
    pipeline_ = wgpu::make_pipeline(
        device, picture,
        {.module = device.shader(program_.wgsl()).get(), .layout = program_.layout()});
  }

  double record(std::uint32_t frame, const QuarterColors& colors) override {
    const auto quarters = std::bit_cast<Quarters>(colors);
    const FrameNumber number = frame;
    const auto& encoder = slots_[frame % frames_in_flight] = device_.encoder();
    const auto raw_pass = pictures_[frame].begin(encoder.get(), {.stopwatch = &stopwatch_});

    const Clock::time_point start = Clock::now();
    webgpu::Recorder pass =
        context_.begin_frame(number, number - frames_in_flight).record(raw_pass.get());
    pass.use(program_, pipeline_.get());
    pass.batch([&](webgpu::Batch& batch) { batch.draw(Mesh::vertices(3), quarters); });
    host::value_or_throw(pass.finish());
    const double spent = ms_since(start);

    wgpuRenderPassEncoderEnd(raw_pass.get());
    return spent;
  }

  std::optional<double> submit(std::uint32_t frame) override {
    device_.submit(slots_[frame % frames_in_flight].get());
    return stopwatch_.ms();
  }

  [[nodiscard]] std::vector<std::uint8_t> pixels(std::uint32_t frame) const override {
    return pictures_[frame].read_pixels(sizeof(Color));
  }
  [[nodiscard]] RecordCounts recorded() const override { return context_.statistics().recorded; }
  [[nodiscard]] vk::Holdings peak() const override {
    const webgpu::Statistics held = context_.statistics();
    return {.pages = held.buffers,
            .page_bytes = held.buffer_bytes,
            .descriptor_sets = held.recorded.set_writes};
  }

 private:
  const wgpu::Device& device_;
  webgpu::Context context_;
  webgpu::Program program_;
  wgpu::Stopwatch stopwatch_;
  std::deque<wgpu::Target> pictures_;
  wgpu::Owned<WGPURenderPipeline> pipeline_;
  std::array<wgpu::Owned<WGPUCommandEncoder>, frames_in_flight> slots_;
};

std::string_view name_of(WGPUAdapterType type) {
  if (type == WGPUAdapterType_DiscreteGPU) return "discrete";
  if (type == WGPUAdapterType_IntegratedGPU) return "integrated";
  return type == WGPUAdapterType_CPU ? "cpu" : "other";
}

std::string_view name_of(WGPUBackendType backend) {
  if (backend == WGPUBackendType_Vulkan) return "Vulkan";
  if (backend == WGPUBackendType_Metal) return "Metal";
  return backend == WGPUBackendType_D3D12 ? "Direct3D 12" : "another API";
}

#define FERRY_LIMIT(name) (Limit{#name, limits.name})

Facts facts_of(const wgpu::Device& device) {
  const WGPULimits limits = device.limits();
  return {
      .name = device.name(),
      .type = name_of(device.type()),
      .driver = device.driver(),
      .limits = {FERRY_LIMIT(minUniformBufferOffsetAlignment),
                 FERRY_LIMIT(minStorageBufferOffsetAlignment), FERRY_LIMIT(maxBufferSize),
                 FERRY_LIMIT(maxUniformBufferBindingSize), FERRY_LIMIT(maxStorageBufferBindingSize),
                 FERRY_LIMIT(maxBindGroups), FERRY_LIMIT(maxDynamicUniformBuffersPerPipelineLayout),
                 FERRY_LIMIT(maxDynamicStorageBuffersPerPipelineLayout),
                 FERRY_LIMIT(maxUniformBuffersPerShaderStage),
                 FERRY_LIMIT(maxStorageBuffersPerShaderStage)},
      .backend = name_of(device.backend())};
}

}  // namespace

void run(const Options& options, std::ostream& out) {
  const wgpu::Device device(wgpu::DeviceOptions::most());
  const bool timed = wgpuDeviceHasFeature(device.handle(), WGPUFeatureName_TimestampQuery) != 0;
  const std::array findings{Findings{.facts = facts_of(device),
                                     .features = {{"timestamp-query", timed}},
                                     .trials = try_routes([&](Route route) {
                                       return std::make_unique<WebGpuRun>(device, route);
                                     })}};
  out << (options.json ? to_json(findings) : to_text(findings)) << std::flush;
  require_healthy(findings);
}

}  // namespace ferry::tool::doctor::on_webgpu
