#include "bench/measure.hpp"

#include <array>

#include "bench/timing.hpp"
#include "gpu/commands.hpp"

namespace ferry::tool::bench {
namespace {

class VulkanPlayer final : public Player {
 public:
  VulkanPlayer(const Rig& rig, const Entry& entry)
      : rig_(rig),
        row_(entry.make(rig)),
        slots_{gpu::Commands(rig.device()), gpu::Commands(rig.device())} {}

  FrameCost play(const FrameData& data) override {
    Frame frame{data, VK_NULL_HANDLE};
    gpu::Commands& commands = slots_[frame.slot()];
    const bool draws = row_->draws();

    const Clock::time_point start = Clock::now();
    if (draws) {
      frame.cmd = commands.begin();
      rig_.begin_pass(frame.cmd);
    }
    const std::uint64_t draw_calls = row_->record(frame);
    if (draws) {
      gpu::Target::end(frame.cmd);
      commands.submit();
    }
    const double cpu_ms = ms_since(start);

    commands.wait();
    return {draw_calls, cpu_ms, draws ? commands.gpu_ms() : std::nullopt};
  }

  [[nodiscard]] const RowFacts& row() const override { return *row_; }

 private:
  const Rig& rig_;
  std::unique_ptr<Row> row_;
  std::array<gpu::Commands, frames_in_flight> slots_;
};

}  // namespace

std::vector<Measurement> measure(const Rig& rig, std::span<const Entry> entries,
                                 std::uint32_t frames, std::ostream& progress) {
  std::vector<Contender> contenders;
  for (const Entry& entry : entries) {
    contenders.push_back(
        {entry.name, entry.method, [&] { return std::make_unique<VulkanPlayer>(rig, entry); }});
  }
  gpu::Commands commands(rig.device());
  const auto clear = [&](int passes) {
    VkCommandBuffer cmd = commands.begin();
    for (int pass = 0; pass < passes; ++pass) {
      rig.begin_pass(cmd);
      gpu::Target::end(cmd);
    }
    commands.submit();
    commands.wait();
  };
  const Venue venue{rig.device().name(),
                    rig.device().properties().deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
                    [&] { return rig.read_pixels(); }, clear};
  return take_turns(venue, rig.workload(), contenders, frames, progress);
}

}  // namespace ferry::tool::bench
