#pragma once

#include <optional>
#include <span>

#include "bench/grouping.hpp"
#include "bench/vulkan/hand/setup.hpp"

namespace ferry::tool::bench::hand {

/// What the objects of one group of a counting sort have in common.
struct DrawState {
  std::uint32_t pipeline;
  std::uint32_t mesh;
};

/// Draws objects that the instance index selects: in one instanced draw if the workload has one
/// mesh, and else in an indirect draw, which needs multiDrawIndirect and drawIndirectFirstInstance.
class MergedDraws {
 public:
  MergedDraws(const Rig& rig, gpu::Memory memory);

  [[nodiscard]] Work record(const Frame& frame, const Functions& vk) const;
  /// The same for a workload that changes pipeline or vertex buffer, with one call for each run of
  /// objects between two changes.
  [[nodiscard]] Work record_switching(Frame frame, const Pipeline& pipeline) const;
  /// The same for instances in the order of `groups`, whose keys index `states`. Those must be in
  /// the order of their pipelines. What `bytes_written` counts are the indirect commands.
  [[nodiscard]] Work record_groups(Frame frame, const Pipeline& pipeline, const Grouping& groups,
                                   std::span<const DrawState> states) const;

  /// For a frame of several meshes and passes: writes the commands once, and returns how many bytes
  /// they take.
  [[nodiscard]] std::uint64_t write(const Frame& frame) const;
  /// Draws the commands in that range of bytes, and returns in how many calls.
  [[nodiscard]] std::uint64_t draw(const Frame& frame, const Functions& vk, std::uint64_t offset,
                                   std::uint64_t bytes) const;

 private:
  /// Draws the objects from `start` to `stop`. Their commands follow the bytes that `work` counts.
  void record_indirect(const Frame& frame, const Functions& vk, std::uint32_t start,
                       std::uint32_t stop, Work& work) const;

  std::optional<Buffers> commands_;
  std::uint32_t most_per_call_;
};

}  // namespace ferry::tool::bench::hand
