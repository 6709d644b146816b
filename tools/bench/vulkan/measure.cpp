#include "bench/vulkan/measure.hpp"

#include <array>

#include "bench/crew.hpp"
#include "gpu/commands.hpp"
#include "host/clock.hpp"

namespace ferry::tool::bench {
namespace {

/// A secondary command buffer for the rig's render pass, with a pool of its own.
class Secondary {
 public:
  explicit Secondary(const Rig& rig) : rig_(&rig) {
    VkDevice device = rig.device().handle();
    const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                       .queueFamilyIndex = rig.device().queue_family()};
    pool_ = FERRY_GPU_CREATE(CommandPool, device, pool);
    const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = pool_.get(),
                                           .level = VK_COMMAND_BUFFER_LEVEL_SECONDARY,
                                           .commandBufferCount = 1};
    gpu::check(vkAllocateCommandBuffers(device, &info, &buffer_), "vkAllocateCommandBuffers");
  }

  [[nodiscard]] VkCommandBuffer begin() const {
    gpu::check(vkResetCommandPool(rig_->device().handle(), pool_.get(), 0), "vkResetCommandPool");
    rig_->continue_pass(buffer_);
    return buffer_;
  }

 private:
  const Rig* rig_;
  gpu::Owned<VkCommandPool> pool_;
  VkCommandBuffer buffer_ = VK_NULL_HANDLE;
};

class VulkanPlayer final : public Player {
 public:
  /// Without a crew, the row records straight into the primary command buffer.
  VulkanPlayer(const Rig& rig, const Entry& entry, Crew* crew, std::uint32_t threads)
      : rig_(rig),
        row_(entry.make(rig)),
        crew_(crew),
        recorded_(threads),
        shares_(threads),
        slots_{gpu::Commands(rig.device()), gpu::Commands(rig.device())} {
    while (crew != nullptr && secondaries_.size() < threads * frames_in_flight) {
      secondaries_.emplace_back(rig);
    }
  }

  FrameCost play(const FrameData& data) override {
    Frame frame{data, VK_NULL_HANDLE};
    gpu::Commands& commands = slots_[frame.slot()];
    const bool draws = row_->draws();
    if (crew_ != nullptr) crew_->rouse();

    const Clock::time_point start = Clock::now();
    if (draws) frame.cmd = commands.begin();
    const Clock::time_point begun = Clock::now();
    row_->prepare(frame);
    const Work work = crew_ != nullptr ? record_in_shares(frame) : record_alone(frame);
    const double record_ms = ms_since(begun);
    if (draws) {
      gpu::Target::end(frame.cmd);
      commands.submit();
    }
    const double cpu_ms = ms_since(start);

    commands.wait();
    return {work.draw_calls, cpu_ms, draws ? commands.gpu_ms() : std::nullopt, record_ms,
            work.bytes_written};
  }

  [[nodiscard]] const RowFacts& row() const override { return *row_; }

 private:
  Work record_alone(const Frame& frame) {
    if (frame.cmd != VK_NULL_HANDLE) rig_.begin_pass(frame.cmd);
    return row_->record(frame);
  }

  Work record_in_shares(const Frame& frame) {
    const auto threads = static_cast<std::uint32_t>(shares_.size());
    crew_->run([this, &frame](std::uint32_t thread) { record_share(frame, thread); });
    if (frame.cmd != VK_NULL_HANDLE) {
      rig_.begin_pass_of_secondaries(frame.cmd);
      vkCmdExecuteCommands(frame.cmd, threads, recorded_.data());
    }
    Work all;
    for (const Work& share : shares_) {
      all.draw_calls += share.draw_calls;
      all.bytes_written += share.bytes_written;
    }
    return all;
  }

  void record_share(const Frame& frame, std::uint32_t thread) {
    const bool draws = frame.cmd != VK_NULL_HANDLE;
    if (draws) recorded_[thread] = secondaries_[frame.slot() * shares_.size() + thread].begin();
    shares_[thread] = row_->record({frame.share(thread, shares_.size()), recorded_[thread]});
    if (draws) gpu::check(vkEndCommandBuffer(recorded_[thread]), "vkEndCommandBuffer");
  }

  const Rig& rig_;
  std::unique_ptr<Row> row_;
  Crew* crew_;
  /// One for each thread, for one frame slot after the other.
  std::vector<Secondary> secondaries_;
  /// These two are each thread's, of the last frame.
  std::vector<VkCommandBuffer> recorded_;
  std::vector<Work> shares_;
  std::array<gpu::Commands, frames_in_flight> slots_;
};

}  // namespace

std::vector<Measurement> measure(const Rig& rig, std::span<const Entry> entries,
                                 std::uint32_t frames, std::uint32_t threads,
                                 std::ostream& progress) {
  const auto crew = threads > 1 ? std::make_unique<Crew>(threads) : nullptr;
  std::vector<Contender> contenders;
  for (const Entry& entry : entries) {
    contenders.push_back({entry.name, entry.method, [&] {
                            return std::make_unique<VulkanPlayer>(rig, entry, crew.get(), threads);
                          }});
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
