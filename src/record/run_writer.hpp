#pragma once

#include <ferry/counts.hpp>

#include <span>
#include <vector>

#include "memory/linear_allocator.hpp"
#include "resources/backend.hpp"

namespace ferry {

/// What a run counts under when a change of `slot` ends it.
FERRY_DETAIL_INLINE std::uint64_t& reason_for(StateSlot slot, RunEnds& ends) {
  if (slot == StateSlot::pipeline) return ends.pipeline;
  if (slot == StateSlot::index_buffer) return ends.index_buffer;
  return slot < StateSlot::first_vertex_buffer ? ends.dynamic_state : ends.vertex_buffer;
}

/// Mesh::tasks() has this among its marks, and no other mesh does.
inline constexpr std::uint32_t tasks_mark = detail::PackedMesh(Mesh::tasks(0, 0, 0)).marks();

/// What one record or link of a draw with an instance count stands for. It is kept in the spare
/// bits of the run's mesh, so that the queue and the sorter need not know of it.
struct InstancePart {
  /// A count for a record that the next one follows, within the same draw: it has a whole chunk of
  /// an InstanceStart, or else, in a program that has none, one instance.
  static constexpr std::uint32_t whole_chunk = InstanceStart::chunk + 1;
  static constexpr std::uint32_t repeated = InstanceStart::chunk + 2;

  static bool is_among(std::uint32_t marks) { return marks >> (count_shift - 32) != 0; }
  static InstancePart of(const detail::DrawRun& run) {
    return {static_cast<std::uint32_t>(run.base >> count_shift) % (1U << count_bits),
            static_cast<std::uint32_t>(run.base >> (count_shift + count_bits))};
  }
  static std::uint64_t plain_base(const detail::DrawRun& run) {
    return run.base % (std::uint64_t{1} << count_shift);
  }
  [[nodiscard]] detail::PackedMesh mark(detail::PackedMesh mesh) const {
    return {mesh.range, mesh.base | (count | std::uint64_t{draw} << count_bits) << count_shift};
  }

  /// The instances of a draw's last record, or one of those above. It is 0 for a plain draw.
  std::uint32_t count = 0;
  /// Its low bits tell draws of several chunks apart. No two may share a command, since a shader
  /// can rely on the base instance being the same throughout one.
  std::uint32_t draw = 0;

 private:
  static constexpr int count_shift = 34;
  static constexpr int count_bits = InstanceStart::chunk_bits + 1;
};

/// A run that is built on the stack would be stored in parts and loaded whole, which stalls.
FERRY_DETAIL_INLINE void append_run(std::vector<detail::DrawRun>& runs, detail::PackedMesh mesh,
                                    std::uint32_t first, std::uint32_t end) {
  detail::DrawRun& run = runs.emplace_back();
  run.range = mesh.range;
  run.first = first;
  run.end = end;
  run.base = mesh.base;
}

/// Records runs of draws that need the same state, in as few calls as the device allows.
class RunWriter {
 public:
  /// Indirect commands go into `pages`.
  RunWriter(CommandEncoder& encoder, const DeviceTraits& traits, LinearAllocator& pages,
            RecordCounts& counts)
      : encoder_(encoder), traits_(traits), pages_(pages), counts_(counts) {}

  /// `marks` has at least those of all the runs. `reason` is the one of RunEnds that the last call
  /// counts under.
  FERRY_DETAIL_INLINE void write(std::span<const detail::DrawRun> runs, std::uint32_t marks,
                                 std::uint64_t& reason) {
    ++reason;
    if (runs.size() == 1 && marks < tasks_mark) return write(runs.front());
    InstancePart::is_among(marks) ? write_parts(runs) : write_many(runs, marks == 0);
  }

  /// These two draw a list's runs, and its own commands. They count the calls, and leave the draws
  /// that those stand for to their caller.
  void write_listed(std::span<const detail::DrawRun> runs);
  void write(IndirectDraws draws);

 private:
  void write_parts(std::span<const detail::DrawRun> runs);
  FERRY_DETAIL_INLINE void write(const detail::DrawRun& run) {
    counts_.draws += run.end - run.first;
    ++counts_.draw_calls;
    encoder_.draw(run.mesh(), run.first, run.end - run.first);
  }
  /// `are_alike` says that all the runs are known to have one source.
  void write_many(std::span<const detail::DrawRun> runs, bool are_alike);
  void write_tasks(std::span<const detail::DrawRun> runs);
  bool write_indirect(std::span<const detail::DrawRun> runs);

  CommandEncoder& encoder_;
  const DeviceTraits& traits_;
  LinearAllocator& pages_;
  RecordCounts& counts_;
  /// For write_parts(): runs whose instances are those of the commands.
  std::vector<detail::DrawRun> commands_;
};

}  // namespace ferry
