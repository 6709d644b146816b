#pragma once

#include <array>
#include <cassert>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "record/draw_sorter.hpp"

namespace ferry {

/// The only way to a recorder's commands. It holds a batch's draws back so that they merge, and
/// records them before it lets any other command through, so that their order is kept.
///
/// A held-back draw is a mesh, an instance and a key: the state that it needs. In order, a draw can
/// merge only with its neighbours, so the queue keeps one key, and a change of that ends its runs.
/// In any order, the runs and the changes go to a DrawSorter, which keeps a key for each.
class DrawQueue {
 public:
  /// Indirect commands go into `pages`.
  DrawQueue(detail::DrawCursor& cursor, CommandEncoder& encoder, const DeviceTraits& traits,
            LinearAllocator& pages, RecordStream& stream);

  /// Empties it for a new recorder.
  void begin();

  /// What takes a change of state or a draw, once the runs so far have ended for `reason`, which
  /// is one of RunEnds or a count that will be added to those.
  FERRY_DETAIL_INLINE CommandEncoder& flushed(std::uint64_t& reason) {
    if (cursor_.run != runs_.data()) flush(reason);
    return *target_;
  }

  /// The same for a change of a group's slot, or of the constants'.
  FERRY_DETAIL_INLINE CommandEncoder& rebinding(std::uint32_t slot, std::uint64_t& reason) {
    if (sorts()) sorter_.note_reason(slot, reason);
    return flushed(reason);
  }

  /// The same for a program whose draws join no run.
  FERRY_DETAIL_INLINE CommandEncoder& commands() {
    assert(cursor_.run == runs_.data());
    return *target_;
  }

  /// Comes before the stream makes room for a draw, or shows the shader other records.
  FERRY_DETAIL_INLINE void before_refill() {
    if ((cursor_.dirty & dirty::full_queue) != 0 || sorts()) flushed(counts.run_ends.memory);
    sorter_.forget_stretch();
  }

  /// The encoder itself, with no draw held back and all state recorded.
  CommandEncoder& drained();

  /// Drains it for the host, whose own commands may then change any state.
  FERRY_DETAIL_INLINE void hand_over() {
    flushed(counts.run_ends.flush);
    known_ = 0;
    if (sorts()) sorter_.hand_over();
  }

  /// Starts or stops reordering, right after hand_over(). The caller must then select its layout
  /// and give its pipeline and its bindings again.
  void sort(bool is_order_free);
  [[nodiscard]] bool sorts() const { return target_ != &encoder_; }

  /// Whether commands() takes bind_groups().
  [[nodiscard]] bool joins_binds() const { return traits_.joins_binds && !sorts(); }

  void select(const FamilyLayout& layout, PipelineKind kind);

  /// Says what the next draws launch, so that their meshes can be checked. Requires that it is
  /// flushed.
  void expect(FirstStage stage) {
    first_stage_ = stage;
    checked_mark_ = stage != FirstStage::vertex ? tasks_mark : 0;
  }

  /// For the stage that is expected, if that is a task or a mesh stage.
  [[nodiscard]] const WorkgroupLimits& most_groups() const {
    return first_stage_ == FirstStage::task ? traits_.task_groups : traits_.mesh_groups;
  }

  /// Whether the key has that value, which is so only while remembers_state().
  [[nodiscard]] FERRY_DETAIL_INLINE bool has_state(StateSlot slot, const StateValue& value) const {
    const auto at = static_cast<std::uint32_t>(slot);
    return at < key_.size() && (known_ >> at & 1) != 0 && key_[at][0] == value[0] &&
           key_[at][1] == value[1] && key_[at][2] == value[2];
  }

  /// Records a change of state, unless it is none.
  FERRY_DETAIL_INLINE void set_state(StateSlot slot, const StateValue& value) {
    if (has_state(slot, value)) return;
    // A copy of the whole would load wider words than the caller has just stored, and wait.
    const auto [first, second, third] = value;
    const auto at = static_cast<std::uint32_t>(slot);
    // A pipeline in which a state is not dynamic overwrites that state.
    if (slot == StateSlot::pipeline) known_ &= ~dynamic_state_slots;
    if (remembers_state_ && at < key_.size()) {
      known_ |= std::uint64_t{1} << at;
      key_[at] = {first, second, third};
    }
    if (defers() && DrawSorter::tracks(slot)) return defer({at, {first, second, third}});
    record_state(slot, first, second, third);
  }

  /// Only a batch remembers its state, since the host records nothing between its flushes.
  void remember_state(bool remembers) {
    remembers_state_ = remembers;
    lone_reason_ = remembers ? &counts.run_ends.route : &counts.run_ends.unbatched;
  }
  [[nodiscard]] bool remembers_state() const { return remembers_state_; }

  FERRY_DETAIL_INLINE void bind_group(std::uint32_t number, Handle group,
                                      const std::uint32_t* offsets, std::uint32_t offset_count,
                                      std::uint64_t& reason) {
    ++counts.set_binds;
    if (defers() && offset_count <= 1) {
      sorter_.expect_bind(group_slot(number), reason);
      return defer({group_slot(number), StateTracker::short_value(group, offsets, offset_count)});
    }
    rebinding(group_slot(number), reason).bind_group(number, group, offsets, offset_count);
  }

  /// The same, but it may wait for those of the next numbers, up to send_binds().
  void join_bind(std::uint32_t number, Handle group, const std::uint32_t* offsets,
                 std::uint32_t offset_count, std::uint64_t& reason);
  FERRY_DETAIL_INLINE void send_binds() {
    if (joined_.count == 0) return;
    ++counts.set_binds;
    encoder_.bind_groups(joined_.first, {joined_.groups.data(), std::exchange(joined_.count, 0)},
                         joined_.offsets.data(), std::exchange(joined_.offset_count, 0));
  }

  /// Records a draw that can't merge.
  FERRY_DETAIL_INLINE void draw(detail::PackedMesh mesh, std::uint32_t first_instance,
                                std::uint32_t instances = 1) {
    if (needs_check(mesh.marks()) && !check(mesh)) [[unlikely]] {
      return;
    }
    ++counts.draws;
    ++counts.draw_calls;
    ++*lone_reason_;
    commands().draw(mesh, first_instance, instances);
  }

  /// Holds back one record's part of a draw with an instance count. Requires that it is not full.
  void enqueue(detail::PackedMesh mesh, InstancePart part, std::uint32_t instance) {
    cursor_.enqueue(part.mark(mesh), instance);
  }
  /// Follows the last part.
  void end_parts() {
    if (!cursor_.merges()) flushed(*lone_reason_);
  }

  /// These three are a list's. The caller counts the draws that the calls stand for. The runs of
  /// add_listed() wait for flush_listed(), which must come before any other call.
  void add_listed(detail::PackedMesh mesh, std::uint32_t first, std::uint32_t count);
  void flush_listed();
  void draw_indirect(const IndirectDraws& draws);

  /// Ends the recording of commands, for the first such `failure`. Returns false, for its caller to
  /// return.
  bool stop(Error failure);

  /// Says that the present call can't happen, though later ones may, and returns false. Only the
  /// first reason is put into words, so that a frame with a bad asset stays cheap.
  template <class Explain>
  bool skip(const Explain& explain) {
    if (!first_skip) first_skip = explain();
    cursor_.dirty |= dirty::skipped;
    return false;
  }

  RecordCounts counts;
  std::optional<Error> error;
  std::optional<Error> first_skip;

 private:
  /// So few stay in the CPU's caches between being written and being recorded.
  static constexpr std::size_t most_runs = 2048;
  void flush(std::uint64_t& reason);
  FERRY_DETAIL_INLINE void send(std::span<const detail::DrawRun> runs, std::uint32_t marks,
                                std::uint64_t& reason) {
    sorts() ? sorter_.hold(runs, marks) : writer_.write(runs, marks, reason);
  }
  /// Sends the runs that come before any that check() refuses.
  void send_checked(std::span<const detail::DrawRun> runs, std::uint32_t marks,
                    std::uint64_t& reason);

  [[nodiscard]] FERRY_DETAIL_INLINE bool needs_check(std::uint32_t marks) const {
    return ((marks | checked_mark_) & tasks_mark) != 0;
  }
  /// Whether the program in use can draw `mesh`. If not, it stops, and refuses all later meshes.
  bool check(detail::PackedMesh mesh);
  [[nodiscard]] std::optional<Error> refusal_of(const Mesh& mesh) const;

  /// Whether a change of state can wait in the queue, as no draw will go past that.
  [[nodiscard]] FERRY_DETAIL_INLINE bool defers() const { return sorts() && cursor_.merges(); }
  FERRY_DETAIL_INLINE void defer(const QueuedChange& change) {
    const auto [first, second, third] = change.value;
    if (cursor_.last_run - cursor_.run <= QueuedChange::runs) [[unlikely]] {
      return defer_after_flush(change.slot, first, second, third);
    }
    append(change);
  }
  FERRY_DETAIL_INLINE void append(const QueuedChange& change) {
    change.write(cursor_.run + 1);
    cursor_.run += QueuedChange::runs;
  }
  /// These two take a StateValue in registers, so that their callers need no stack.
  void defer_after_flush(std::uint32_t slot, std::uint64_t first, std::uint64_t second,
                         std::uint64_t third);
  void record_state(StateSlot slot, std::uint64_t first, std::uint64_t second, std::uint64_t third);

  detail::DrawCursor& cursor_;
  CommandEncoder& encoder_;
  const DeviceTraits& traits_;
  RunWriter writer_;
  DrawSorter sorter_;
  /// The encoder, or the sorter.
  CommandEncoder* target_;
  /// The first is no run, and no draw extends it, so that an empty queue is no special case.
  std::vector<detail::DrawRun> runs_;
  std::vector<detail::DrawRun> listed_;

  /// What a draw that can't merge counts under.
  std::uint64_t* lone_reason_ = &counts.run_ends.unbatched;

  FirstStage first_stage_ = FirstStage::vertex;
  /// It is tasks_mark while every mesh needs check(), and else 0.
  std::uint32_t checked_mark_ = 0;

  /// The binds that wait.
  struct {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::uint32_t offset_count = 0;
    std::array<Handle, max_groups> groups{};
    std::array<std::uint32_t, 8> offsets{};
  } joined_;

  bool remembers_state_ = false;
  /// A bit for each slot of the key that holds what the commands have.
  std::uint64_t known_ = 0;
  std::array<StateValue, 40> key_{};
};

}  // namespace ferry
