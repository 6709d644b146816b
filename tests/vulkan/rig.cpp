#include "vulkan/rig.hpp"

#include <cstring>
#include <numeric>

#include "gpu/pipeline.hpp"

namespace ferry::test {
namespace {

gpu::DeviceOptions with_log(gpu::DeviceOptions options, std::shared_ptr<gpu::ValidationLog> log) {
  // Keeps the driver and the layer loaded between tests. NVIDIA's fails after some twenty reloads.
  static const gpu::Instance keep_loaded(std::make_shared<gpu::ValidationLog>());
  options.validation = std::move(log);
  return options;
}

gpu::Buffer counting_indices(const gpu::Device& device) {
  std::vector<std::uint32_t> indices(1024);
  std::iota(indices.begin(), indices.end(), 0);
  return gpu::Buffer::host_copy(device, std::as_bytes(std::span(indices)),
                                VK_BUFFER_USAGE_INDEX_BUFFER_BIT);
}

}  // namespace

Row Picture::row(std::size_t y, std::size_t count) const {
  const auto pixels_of_row = std::span(pixels).subspan(y * width, count);
  return {pixels_of_row.begin(), pixels_of_row.end()};
}

Rig::CheckedLog::~CheckedLog() { EXPECT_THAT(log->messages(), testing::IsEmpty()); }

Rig::Rig(const vk::Options& options, gpu::DeviceOptions device_options)
    : device_(with_log(std::move(device_options), validation_.log)),
      context_(
          value_of(vk::Context::adopt({device_.instance(), device_.physical(), device_.handle(),
                                       vkGetInstanceProcAddr, vk::Features::of(device_.features())},
                                      options))),
      target_(device_, {.extent = {Picture::width, Picture::height},
                        .color = VK_FORMAT_R32G32B32A32_SFLOAT}),
      indices_(counting_indices(device_)),
      commands_(device_) {}

Result<vk::Program> Rig::program(const Probe& probe, const std::vector<BlockDeclaration>& blocks,
                                 DrawnBy drawn_by, const CompileOptions& options) const {
  return context_.program(drawn_by,
                          {compile(Stage::vertex, probe.vertex_source(), options),
                           compile(Stage::fragment, probe.fragment_source(), options)},
                          blocks);
}

Pipeline Rig::pipeline(const Result<vk::Program>& program) const {
  const vk::Program made = value_of(program);
  gpu::PipelineOptions options{.layout = made.layout()};
  for (const auto& [stage, flag] : {std::pair(Stage::vertex, VK_SHADER_STAGE_VERTEX_BIT),
                                    {Stage::geometry, VK_SHADER_STAGE_GEOMETRY_BIT},
                                    {Stage::fragment, VK_SHADER_STAGE_FRAGMENT_BIT}}) {
    if (made.spirv(stage).empty()) continue;
    options.stages.push_back({flag, made.spirv(stage), made.entry_point(stage)});
  }
  return {made, gpu::make_pipeline(device_, target_, options)};
}

Picture Rig::frame(const Body& body) {
  VkCommandBuffer cmd = commands_.begin();
  target_.begin(cmd, {.float32 = {undrawn[0], undrawn[1], undrawn[2], undrawn[3]}});
  vkCmdBindIndexBuffer(cmd, indices_.handle(), 0, VK_INDEX_TYPE_UINT32);
  vk::Recorder pass = context_.begin_frame(frame_, frame_ - 1).record(cmd);
  ++frame_;
  body(pass, cmd);
  Picture picture{std::vector<Pixel>(Picture::width * Picture::height), pass.finish()};
  gpu::Target::end(cmd);
  commands_.submit();
  commands_.wait();
  const std::vector<std::uint8_t> bytes = target_.read_pixels(sizeof(Pixel));
  std::memcpy(picture.pixels.data(), bytes.data(), bytes.size());
  return picture;
}

Picture Rig::batch(const Pipeline& pipeline, const std::function<void(vk::Batch&)>& body) {
  Picture picture = frame([&](vk::Recorder& pass, VkCommandBuffer) {
    pipeline.use_in(pass);
    pass.batch(body);
  });
  value_of(picture.finished);
  return picture;
}

std::string route_name(const testing::TestParamInfo<Route>& info) {
  return std::string(to_string(info.param));
}

}  // namespace ferry::test
