#include "doctor/vulkan_trial.hpp"

#include <bit>
#include <deque>

#include <ferry/ferry.hpp>

#include "doctor_shaders.hpp"
#include "doctor_shaders_structs.hpp"
#include "gpu/commands.hpp"
#include "host/clock.hpp"
#include "host/failure.hpp"
#include "host/pipeline.hpp"

namespace ferry::tool::doctor {
namespace {

using doctor_shaders::Quarters;

class VulkanRun final : public Run {
 public:
  VulkanRun(const host::Device& device, Route route, std::span<const std::uint32_t> fragment_shader)
      : context_(device.adopt({.route_rules = ""})),  // FERRY_ROUTES must not swap the route
        program_(host::value_or_throw(
            context_.program(DrawnBy::ferry, {doctor_shaders::fullscreen_vert, fragment_shader},
                             {per_draw<Quarters>("quarters", route)}))) {
    const gpu::TargetOptions picture{{picture_side, picture_side}, VK_FORMAT_R32G32B32A32_SFLOAT};
    while (pictures_.size() < trial_frames) pictures_.emplace_back(device.gpu(), picture);
    while (slots_.size() < frames_in_flight) slots_.emplace_back(device.gpu());
    pipeline_ = host::make_pipeline(device.gpu(), pictures_.front(), program_);
  }

  double record(std::uint32_t frame, const QuarterColors& colors) override {
    const auto quarters = std::bit_cast<Quarters>(colors);
    const FrameNumber number = frame;
    VkCommandBuffer cmd = slots_[frame % frames_in_flight].begin();
    pictures_[frame].begin(cmd);

    const Clock::time_point start = Clock::now();
    vk::Recorder pass = context_.begin_frame(number, number - frames_in_flight).record(cmd);
    pass.use(program_, pipeline_.get());
    pass.batch([&](vk::Batch& batch) { batch.draw(Mesh::vertices(3), quarters); });
    host::value_or_throw(pass.finish());
    const double spent = ms_since(start);

    gpu::Target::end(cmd);
    return spent;
  }

  std::optional<double> submit(std::uint32_t frame) override {
    gpu::Commands& commands = slots_[frame % frames_in_flight];
    commands.submit();
    return commands.gpu_ms();
  }

  [[nodiscard]] std::vector<std::uint8_t> pixels(std::uint32_t frame) const override {
    return pictures_[frame].read_pixels(sizeof(Color));
  }
  [[nodiscard]] RecordCounts recorded() const override { return context_.statistics().recorded; }
  [[nodiscard]] vk::Holdings peak() const override { return context_.statistics().peak; }

 private:
  vk::Context context_;
  vk::Program program_;
  std::deque<gpu::Target> pictures_;
  gpu::Owned<VkPipeline> pipeline_;
  std::deque<gpu::Commands> slots_;  // last, so that they wait before the rest is destroyed
};

}  // namespace

std::span<const std::uint32_t> quarters_shader() { return doctor_shaders::quarters_frag; }

std::vector<Trial> try_routes(const host::Device& device,
                              std::span<const std::uint32_t> fragment_shader) {
  return try_routes(
      [&](Route route) { return std::make_unique<VulkanRun>(device, route, fragment_shader); });
}

}  // namespace ferry::tool::doctor
