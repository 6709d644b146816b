#pragma once

#include <ferry/counts.hpp>

#include <span>

#include "memory/linear_allocator.hpp"
#include "resources/backend.hpp"

namespace ferry {

/// What a run counts under when a change of `slot` ends it.
FERRY_DETAIL_INLINE std::uint64_t& reason_for(StateSlot slot, RunEnds& ends) {
  if (slot == StateSlot::pipeline) return ends.pipeline;
  if (slot == StateSlot::index_buffer) return ends.index_buffer;
  return slot < StateSlot::first_vertex_buffer ? ends.dynamic_state : ends.vertex_buffer;
}

/// Records runs of draws that need the same state, in as few calls as the device allows.
class RunWriter {
 public:
  /// Indirect commands go into `pages`.
  RunWriter(CommandEncoder& encoder, const DeviceTraits& traits, LinearAllocator& pages,
            RecordCounts& counts)
      : encoder_(encoder), traits_(traits), pages_(pages), counts_(counts) {}

  /// `reason` is the one of RunEnds that the last call counts under.
  FERRY_DETAIL_INLINE void write(std::span<const detail::DrawRun> runs, std::uint64_t& reason) {
    ++reason;
    if (runs.size() != 1) return write_many(runs);
    write(runs.front());
  }

  /// It counts the calls, and leaves the draws that they stand for to its caller.
  void write(IndirectDraws draws);

 private:
  FERRY_DETAIL_INLINE void write(const detail::DrawRun& run) {
    counts_.draws += run.end - run.first;
    ++counts_.draw_calls;
    encoder_.draw(run.mesh(), run.first, run.end - run.first);
  }
  void write_many(std::span<const detail::DrawRun> runs);
  bool write_indirect(std::span<const detail::DrawRun> runs);

  CommandEncoder& encoder_;
  const DeviceTraits& traits_;
  LinearAllocator& pages_;
  RecordCounts& counts_;
};

}  // namespace ferry
