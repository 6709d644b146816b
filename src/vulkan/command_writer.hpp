#pragma once

#include <ferry/detail/lane.hpp>
#include <ferry/vulkan/statistics.hpp>

#include <algorithm>
#include <span>

#include "memory/page_chain.hpp"
#include "record/run_list.hpp"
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
    sets_read_ = 0;
  }

  /// The command buffer, with no draw held back.
  VkCommandBuffer flushed() {
    if (!runs_.empty()) flush();
    return commands_;
  }

  /// Records `instances` instances now.
  void draw(const Mesh& mesh, std::uint32_t first_instance, std::uint32_t instances = 1) {
    draw_uncounted(flushed(), mesh, first_instance, instances);
    ++counts.draw_calls;
  }
  /// For a lane, which counts when it closes. `commands` is from flushed().
  void draw_uncounted(VkCommandBuffer commands, const Mesh& mesh, std::uint32_t first_instance,
                      std::uint32_t instances) const {
    if (mesh.source == Mesh::Source::indices) {
      device_.vkCmdDrawIndexed(commands, mesh.count, instances, mesh.first, mesh.vertex_offset,
                               first_instance);
    } else {
      device_.vkCmdDraw(commands, mesh.count, instances, mesh.first, first_instance);
    }
  }

  /// Indirect commands in a buffer.
  struct Indirect {
    Mesh::Source source;
    VkBuffer buffer;
    std::uint32_t offset;
    std::uint32_t count;
    std::uint32_t stride;
  };
  /// Records them now, in as many calls as the device needs.
  void draw_indirect(Indirect commands);
  /// In one call, of only as many as the number at `count_offset` in their buffer says.
  void draw_counted(const Indirect& commands, std::uint32_t count_offset);

  /// Holds back the draw of one record.
  void defer(const Mesh& mesh, std::uint32_t record) {
    if (runs_.is_due()) flush();
    runs_.add(mesh, record);
  }

  /// For a lane to extend.
  [[nodiscard]] RunList& runs() { return runs_; }

  /// Counts draws of a program that reads `sets` sets, or just a use of those sets.
  void count_draws(std::uint64_t draws, std::size_t sets) {
    counts.draws += draws;
    count_reads(draws * sets);
  }
  void count_reads(std::uint64_t sets) { sets_read_ += sets; }
  [[nodiscard]] std::uint64_t binds_saved() const {
    return sets_read_ - std::min(sets_read_, counts.set_binds);
  }

  RecordCounts counts;

 private:
  void flush();
  void draw_runs(std::span<const Run> runs);
  bool write_indirect(std::span<const Run> runs);

  const Device& device_;
  PageChain& pages_;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
  RunList runs_;
  std::uint64_t sets_read_ = 0;
};

}  // namespace ferry::vk
