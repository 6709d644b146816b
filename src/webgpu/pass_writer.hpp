#pragma once

#include <ferry/counts.hpp>

#include <span>
#include <vector>

#include "record/run_list.hpp"
#include "webgpu/family.hpp"

namespace ferry::webgpu {

/// The only way to a recorder's pass. It holds a batch's draws back so that they merge, and records
/// them before it lets any other command through, so that order is kept.
class PassWriter {
 public:
  /// One of the two is null.
  void begin(WGPURenderPassEncoder render, WGPUComputePassEncoder compute);

  /// The pass, with no draw held back; null if it is of the other kind.
  WGPURenderPassEncoder render_pass() {
    if (!runs_.empty()) flush();
    return render_;
  }
  [[nodiscard]] WGPUComputePassEncoder compute_pass() const { return compute_; }

  /// Says which program the draws from now on are for.
  void draw_for(const Family& family, const Family::Member& program);
  /// Sets a bind group, unless the pass has just that.
  void set_group(std::uint32_t number, WGPUBindGroup group, std::span<const std::uint32_t> offsets);
  /// Sets a group again, with one of its dynamic offsets changed.
  void move_offset(std::uint32_t number, std::uint32_t index, std::uint32_t offset) {
    groups_[number].offsets[index] = offset;
    record_group(number);
  }
  void forget_groups() { groups_.clear(); }

  /// Records the draw of one record now, or holds it back.
  void draw(const Mesh& mesh, std::uint32_t record) {
    render_pass();
    draw_records(mesh, record, record + 1);
  }
  void defer(const Mesh& mesh, std::uint32_t record) {
    if (runs_.is_due()) flush();
    runs_.add(mesh, record);
  }
  /// For a lane to extend.
  [[nodiscard]] RunList& runs() { return runs_; }

  RecordCounts counts;

 private:
  struct SetGroup {
    /// A reference, so that no other group can come to have its handle.
    Ref<WGPUBindGroup> handle;
    /// The records' offset is always 0 here, and `chunk_offset` in the pass.
    std::vector<std::uint32_t> offsets;
    std::uint32_t chunk_offset = 0;
  };

  /// How a record's index selects a uniform array, and an element of it.
  struct Chunks {
    std::uint32_t records;
    std::uint32_t bytes;
    std::uint32_t group;
    std::uint32_t offset_index;
  };

  void flush();
  void record_group(std::uint32_t number);
  void select_chunk(std::uint32_t chunk);
  void draw_records(const Mesh& mesh, std::uint32_t first, std::uint32_t end);
  void draw_instances(const Mesh& mesh, std::uint32_t first, std::uint32_t count);

  WGPURenderPassEncoder render_ = nullptr;
  WGPUComputePassEncoder compute_ = nullptr;
  RunList runs_;
  std::vector<SetGroup> groups_;
  std::optional<Chunks> chunks_;
};

}  // namespace ferry::webgpu
