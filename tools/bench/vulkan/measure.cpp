#include "bench/vulkan/measure.hpp"

#include <array>

#include "gpu/commands.hpp"
#include "host/clock.hpp"

namespace ferry::tool::bench {
namespace {

/// One thread's secondary command buffers for one frame slot, with a pool of their own.
class Secondaries {
 public:
  Secondaries(const gpu::Device& device, std::size_t count)
      : device_(device.handle()), buffers_(count) {
    const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                       .queueFamilyIndex = device.queue_family()};
    pool_ = FERRY_GPU_CREATE(CommandPool, device_, pool);
    const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = pool_.get(),
                                           .level = VK_COMMAND_BUFFER_LEVEL_SECONDARY,
                                           .commandBufferCount = static_cast<std::uint32_t>(count)};
    gpu::check(vkAllocateCommandBuffers(device_, &info, buffers_.data()),
               "vkAllocateCommandBuffers");
  }

  [[nodiscard]] std::span<const VkCommandBuffer> reset() const {
    gpu::check(vkResetCommandPool(device_, pool_.get(), 0), "vkResetCommandPool");
    return buffers_;
  }

 private:
  VkDevice device_;
  gpu::Owned<VkCommandPool> pool_;
  std::vector<VkCommandBuffer> buffers_;
};

class VulkanPlayer final : public Player {
 public:
  VulkanPlayer(const Rig& rig, const Entry& entry, Crew* crew)
      : rig_(rig),
        row_(entry.make(rig)),
        crew_(crew),
        done_(crew != nullptr ? crew->size() : 1),
        slots_{gpu::Commands(rig.device()), gpu::Commands(rig.device())} {
    const std::size_t threads = done_.size();
    if (threads == 1 && !rig.workload().secondaries) return;
    recorded_.resize(rig.workload().secondaries ? rig.workload().count() : threads);
    for (std::size_t index = 0; index < threads * frames_in_flight; ++index) {
      const std::size_t thread = index % threads;
      secondaries_.emplace_back(rig.device(), first_share(thread + 1) - first_share(thread));
    }
  }

  FrameCost play(const FrameData& data, Take take) override {
    Frame frame{data, VK_NULL_HANDLE};
    gpu::Commands& commands = slots_[frame.slot()];
    const bool draws = row_->draws();
    const bool submits = draws && take.submitted;
    if (crew_ != nullptr) crew_->rouse();

    const Clock::time_point start = Clock::now();
    if (draws) frame.cmd = commands.begin();
    const Clock::time_point begun = Clock::now();
    Work work;
    run_recording(take, [&] {
      row_->prepare(frame);
      work = recorded_.empty() ? record_alone(frame) : record_in_shares(frame);
    });
    const double record_ms = ms_since(begun);
    if (draws) gpu::Target::end(frame.cmd);
    if (submits) commands.submit();
    const double cpu_ms = ms_since(start);

    commands.wait();
    return {work.draw_calls, cpu_ms, submits ? commands.gpu_ms() : std::nullopt, record_ms,
            work.bytes_written};
  }

  [[nodiscard]] std::vector<std::uint8_t> read_pixels() const override {
    return rig_.read_pixels();
  }
  [[nodiscard]] const RowFacts& row() const override { return *row_; }

 private:
  [[nodiscard]] std::size_t first_share(std::size_t thread) const {
    return thread * recorded_.size() / done_.size();
  }

  Work record_alone(const Frame& frame) {
    const std::uint32_t shadow_passes = rig_.workload().shadow_passes;
    Work work;
    for (std::uint32_t pass = 0; pass < shadow_passes; ++pass) {
      rig_.begin_shadow_pass(frame.cmd, pass);
      work += row_->record({frame.in_pass(pass), frame.cmd});
      gpu::Target::end(frame.cmd);
    }
    if (frame.cmd != VK_NULL_HANDLE) rig_.begin_pass(frame.cmd);
    return work += row_->record({frame.in_pass(shadow_passes), frame.cmd});
  }

  Work record_in_shares(const Frame& frame) {
    if (crew_ != nullptr) {
      crew_->run([this, &frame](std::uint32_t thread) { record_shares(frame, thread); });
    } else {
      record_shares(frame, 0);
    }
    if (frame.cmd != VK_NULL_HANDLE) {
      rig_.begin_pass_of_secondaries(frame.cmd);
      vkCmdExecuteCommands(frame.cmd, static_cast<std::uint32_t>(recorded_.size()),
                           recorded_.data());
    }
    Work all;
    for (const Work& work : done_) all += work;
    return all;
  }

  void record_shares(const Frame& frame, std::uint32_t thread) {
    const bool draws = frame.cmd != VK_NULL_HANDLE;
    std::size_t share = first_share(thread);
    Work work;
    for (VkCommandBuffer cmd : secondaries_[frame.slot() * done_.size() + thread].reset()) {
      if (draws) rig_.continue_pass(cmd);
      work += row_->record({frame.share(share, recorded_.size()), draws ? cmd : VK_NULL_HANDLE});
      if (draws) gpu::check(vkEndCommandBuffer(cmd), "vkEndCommandBuffer");
      recorded_[share++] = cmd;
    }
    done_[thread] = work;
  }

  const Rig& rig_;
  std::unique_ptr<Row> row_;
  /// Null on one thread.
  Crew* crew_;
  /// One for each thread, for one frame slot after the other.
  std::vector<Secondaries> secondaries_;
  /// The secondary command buffer of each share. Empty if the row records into the primary one.
  std::vector<VkCommandBuffer> recorded_;
  /// Each thread's, of the last frame.
  std::vector<Work> done_;
  std::array<gpu::Commands, frames_in_flight> slots_;
};

}  // namespace

Contender contender_of(const Rig& rig, const Entry& entry, Crew* crew) {
  return {entry.name, entry.method,
          [&rig, &entry, crew] { return std::make_unique<VulkanPlayer>(rig, entry, crew); }};
}

Venue venue_of(const Rig& rig) {
  const auto clear = [&rig, commands = std::make_shared<gpu::Commands>(rig.device())](int passes) {
    VkCommandBuffer cmd = commands->begin();
    for (int pass = 0; pass < passes; ++pass) {
      rig.begin_pass(cmd);
      gpu::Target::end(cmd);
    }
    commands->submit();
    commands->wait();
  };
  return {rig.device().name(), rig.device().properties().deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
          clear};
}

}  // namespace ferry::tool::bench
