#pragma once

#include <ferry/detail/lane.hpp>
#include <ferry/vulkan/recorder.hpp>

#include <span>
#include <vector>

#include "memory/page_chain.hpp"
#include "vulkan/device.hpp"

namespace ferry::vk {

/// The only way to a recorder's command buffer. It holds a batch's draws back so that they merge,
/// and records them before it lets any other command through, so that order is kept.
class CommandWriter {
 public:
  using Run = ferry::detail::Run;

  /// Indirect commands go into `pages`.
  CommandWriter(const Device& device, PageChain& pages) : device_(device), pages_(pages) {}

  void begin(VkCommandBuffer commands) {
    commands_ = commands;
    counts = {};
  }

  /// The command buffer, with no draw held back.
  VkCommandBuffer flushed() {
    if (run_count_ != 0) flush();
    return commands_;
  }

  /// Records `instances` instances now.
  void draw(const Mesh& mesh, std::uint32_t first_instance, std::uint32_t instances = 1) {
    VkCommandBuffer commands = flushed();
    if (mesh.source == Mesh::Source::indices) {
      device_.vkCmdDrawIndexed(commands, mesh.count, instances, mesh.first, mesh.vertex_offset,
                               first_instance);
    } else {
      device_.vkCmdDraw(commands, mesh.count, instances, mesh.first, first_instance);
    }
    ++counts.draw_calls;
  }

  /// Holds back the draw of one record, which follows the last unless a command came between.
  void defer(const Mesh& mesh, std::uint32_t record);

  /// After defer(), lends the last run to a lane, which may add one for each of room() records.
  [[nodiscard]] Run* last_run() { return &runs_[run_count_ - 1]; }
  [[nodiscard]] std::uint32_t room() const { return run_capacity - run_count_; }
  /// Takes the runs back, before any other call. `end_record` follows the last one drawn.
  void take_back(const Run* last_run, std::uint32_t end_record);

  RecordCounts counts;

 private:
  /// Small enough to stay in the CPU's caches between being written and being recorded.
  static constexpr std::uint32_t run_capacity = 2048;

  void flush();
  /// Each requires a run behind the last of `runs`, where that one ends.
  void draw_runs(std::span<const Run> runs);
  bool draw_indirect(std::span<const Run> runs);

  const Device& device_;
  PageChain& pages_;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
  std::vector<Run> runs_;
  std::uint32_t run_count_ = 0;
  std::uint32_t end_record_ = 0;
};

}  // namespace ferry::vk
