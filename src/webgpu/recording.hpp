#pragma once

#include <ferry/webgpu/recorder.hpp>

#include <array>

#include "record/lane_driver.hpp"
#include "webgpu/workspace.hpp"

namespace ferry::webgpu {

/// What stands behind a Recorder and its batches; Commands and Recorder state the contracts.
/// Each workspace has one, which its recorders use in turn.
class Recording {
 public:
  using Value = detail::Value;

  Recording(const Heap& heap, Workspace& workspace)
      : heap_(heap), workspace_(workspace), driver_(workspace.pages(), writer_.runs()) {}

  [[nodiscard]] Workspace& workspace() { return workspace_; }
  [[nodiscard]] detail::Lane& lane() { return driver_.lane(); }
  [[nodiscard]] bool in_batch() const { return batch_depth_ != 0; }

  /// At most one of the two is not null.
  void begin(WGPURenderPassEncoder render, WGPUComputePassEncoder compute);
  Result<RecordCounts> finish();
  /// Keeps `error` if it is the first, and ends the recording of commands.
  void stop(Error error);

  /// One of the pipelines is null.
  void use(const std::shared_ptr<const Family>& family, std::uint32_t index,
           WGPURenderPipeline render, WGPUComputePipeline compute);
  /// Calls `give(state)`, which returns whether that changed anything.
  template <class Give>
  void give(std::string_view call, Give give) {
    if (!has_program(call)) return;
    const Result<bool> changed = give(*state_);
    if (!changed) return stop(changed.error());
    if (*changed) close_lane();
  }
  [[nodiscard]] Result<std::string> dump(const Address& block) const;

  void vertex_buffer(std::uint32_t slot, const Buffer& range);
  void index_buffer(const Buffer& range, WGPUIndexFormat format);
  void scissor(const std::array<std::uint32_t, 4>& rectangle);

  void draw(const Mesh& mesh, std::span<const Value> values, const void* signature);
  /// Records the draw whose value the lane just wrote.
  void draw_written(const Mesh& mesh) {
    const std::uint32_t record = program_->reads_record ? lane().next : 0;
    if (!program_->reads_record)
      writer_.move_offset(lane_group_, lane_offset_index_, driver_.offset_of_next());
    writer_.draw(mesh, record);
    ++lane().next;
  }
  void dispatch(const Groups& groups, std::span<const Value> values);
  bool prepare(std::span<const Value> values);
  void upload(WGPUCommandEncoder encoder, const std::shared_ptr<TableState>& table,
              std::uint32_t page_bytes);

  void begin_batch();
  void end_batch();
  /// Records the draws held back, and hands the pass to the host.
  void flush();
  void forget_bindings();

 private:
  /// What a batch knows the pass to have, since the host records nothing between its flushes: the
  /// arguments of each command, by the command and its slot.
  enum class Command : std::uint8_t { pipeline, vertices, indices, scissor };
  struct Known {
    Command command;
    std::uint32_t slot;
    std::array<std::uint64_t, 4> arguments;
    /// So that no other object can come to have the same handle.
    Ref<WGPUBuffer> buffer = {};
    Ref<WGPURenderPipeline> pipeline = {};
  };

  /// The render pass, ready for that command; null if it is not to be recorded.
  WGPURenderPassEncoder pass_for(Known command);
  bool has_program(std::string_view call);
  std::optional<std::uint32_t> deliver(std::span<const Value> values);
  void open_lane(std::span<const Value> values, const void* signature, bool merging);
  void close_lane();
  void count_draws(std::uint32_t draws);

  const Heap& heap_;
  Workspace& workspace_;
  PassWriter writer_;
  LaneDriver driver_;
  /// The dynamic offset that the lane moves, unless it writes records.
  std::uint32_t lane_group_ = 0;
  std::uint32_t lane_offset_index_ = 0;

  FamilyState* state_ = nullptr;
  const Family::Member* program_ = nullptr;
  std::uint32_t batch_depth_ = 0;
  std::vector<Known> known_;
  std::uint64_t groups_read_ = 0;
  std::optional<Error> error_;
};

}  // namespace ferry::webgpu
