#pragma once

#include <ferry/record/commands.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "record/draw_state.hpp"
#include "record/frame_context.hpp"
#include "record/open_batches.hpp"
#include "resources/gpu_draw_list.hpp"

namespace ferry {

/// What stands behind a Recorder and its batches, on any graphics API; AnyCommands and
/// BasicRecorder state the contracts. Each FrameContext has one, which its recorders use in turn.
class Recording {
 public:
  using Value = detail::Value;
  using MaterialRef = detail::MaterialRef;
  using Arguments = DrawState::Arguments;

  Recording(Backend& backend, FrameContext& context);

  [[nodiscard]] FrameContext& context() { return context_; }
  [[nodiscard]] Backend& backend() const { return backend_; }
  [[nodiscard]] FrameNumber frame() const { return draw_context_.frame; }
  [[nodiscard]] bool in_batch() const { return batches_.any(); }
  /// Whether a Batch records into it.
  [[nodiscard]] bool in_scope() const { return batches_.any_scoped(); }
  [[nodiscard]] const RecordCounts& counts() const { return queue_.counts; }
  /// Whether it has stopped. A draw that was skipped does not stop it.
  [[nodiscard]] bool has_error() const { return queue_.error.has_value(); }

  /// `frame_id` is as StoredValue::frame.
  void begin(FrameNumber frame, std::uint64_t frame_id);
  /// Returns the first error.
  Result<void> finish();
  /// Keeps `error` if it is the first, and ends the recording of commands. Returns false.
  bool stop(Error error) { return queue_.stop(std::move(error)); }

  FERRY_DETAIL_INLINE void use(const std::shared_ptr<const FamilyLayout>& layout,
                               const ProgramPlan* plan, Handle pipeline) {
    if (plan != plan_ || !layout || pipeline == 0 || has_error())
      return change_program(layout, plan, pipeline);
    pipeline_ = pipeline;
    queue_.set_state(StateSlot::pipeline, {pipeline});
  }
  void use(const std::shared_ptr<const FamilyLayout>& layout);

  FERRY_DETAIL_INLINE void set_state(StateSlot slot, const StateValue& value) {
    if (!has_error()) queue_.set_state(slot, value);
  }
  /// The state of the program in use. After an error, or with no program, it is null.
  [[nodiscard]] DrawState* open_state() const { return has_error() ? nullptr : state_; }

  /// The same for a call that is an error with no program.
  DrawState* state_for(const char* call) {
    if (open_state() == nullptr) refuse(call, {});
    return open_state();
  }
  /// Gives a value that the state in use left, without an error, to the family's newest layout.
  void set_in_newest(const Address* block, const Value& value);
  [[nodiscard]] Result<std::string> dump(const Address& block) const;
  Result<void> read(const Address& where, const Value& value) const;

  /// These are AnyCommands' calls of the same names.
  bool make_room(detail::Call kind);
  void draw_written(detail::PackedMesh mesh, Dirty heeded, const MaterialRef& material);
  void draw_written(const InstancedMesh& mesh, Dirty heeded, const MaterialRef& material);
  bool bind_written(const Groups* groups, Dirty heeded, const MaterialRef& material);
  bool draw_in_place(detail::PackedMesh mesh, std::uint32_t index, Dirty heeded,
                     const MaterialRef& material);
  detail::StoredValue store(const Value& first, std::size_t count);
  /// `arguments` has what the call gave besides `values`.
  void draw_values(const InstancedMesh& mesh, std::span<const Value> values,
                   Arguments&& arguments = {});
  void draw_values(detail::PackedMesh mesh, std::span<const Value> values,
                   Arguments&& arguments = {});
  bool bind_values(const Groups* groups, std::span<const Value> values, Arguments&& arguments = {});
  std::size_t repeat_draw(const HostType& type, const void* values, std::size_t count);

  void upload(const std::shared_ptr<TableState>& table);
  void upload(DrawListState& list);
  void draw(const DrawListState& list);
  /// Draws an order-free list. `choose` may be empty.
  void draw_groups(const DrawListState& list, const PipelineChoice& choose);
  void draw(const GpuDrawListState& chosen);
  void dispatch_into(GpuDrawListState& chosen, const Address& block, const Groups& groups,
                     std::span<const Value> values);

  void begin_batch(bool is_scoped, Order order);
  void end_batch(bool is_scoped);
  /// Records the draws held back, and hands the commands to the host.
  void flush() { queue_.hand_over(); }
  void forget_bindings();

  detail::DrawCursor cursor;
  /// If set, the outermost batch calls it last. It may destroy this object.
  std::function<void()> after_batch;

 private:
  /// The window of a table that the last draw of a row read.
  struct RowWindow {
    std::uint64_t table = 0;
    std::uint64_t revision = 0;
    TableState::Window window = {};
  };

  void change_program(const std::shared_ptr<const FamilyLayout>& layout, const ProgramPlan* plan,
                      Handle pipeline);
  bool change_plan(const std::shared_ptr<const FamilyLayout>& layout, const ProgramPlan* plan);

  /// Has the state of an open layout take what was given to another of its family.
  void follow_reload(bool is_new);

  /// Counts `calls` as skipped, unless it has stopped. Returns false.
  bool count_skipped(std::uint64_t calls = 1);

  /// Says why a call can't go ahead, and returns false. `kind` is nothing for set() and bind().
  bool refuse(const char* call, std::optional<detail::Call> kind);
  bool accepts(detail::Call kind, const char* call);
  bool make_room();
  /// Binds all but the record if that is bound already, if only the material has changed, or if the
  /// call has none and only rows and groups have. It then gives the call's `row`, and otherwise
  /// returns false.
  bool apply_material(Dirty heeded, const MaterialRef& material, std::uint64_t& row);
  /// The same for a call that follows AnyCommands::write_record(). If it has no record of its own,
  /// the standing one is then written.
  bool apply_written(Dirty heeded, const MaterialRef& material, std::uint64_t& row);
  /// These take such a call if that returned false.
  template <class AnyMesh>
  void draw_dirty(AnyMesh mesh, Dirty heeded, const MaterialRef& material);
  bool bind_dirty(const Groups* groups, Dirty heeded, const MaterialRef& material);
  /// Takes any arguments, and binds all but the record. A record of the cursor's is then written.
  bool apply_values(std::span<const Value> values, Arguments& arguments, bool& is_standing);
  /// The second half of that, which may be done again for another record of the same call.
  bool apply_arguments(const Arguments& arguments, bool& is_standing);
  /// These make a record that lies elsewhere the `placed_` one.
  bool show_row(const TableState& table, RowHandle row);
  bool show_stored(const detail::StoredValue& stored);
  bool show_window(const Placement& window);
  bool bind_record(bool is_standing);
  void draw_record(detail::PackedMesh mesh, std::uint64_t row, bool is_standing);
  bool bind_placed();
  void draw_placed(detail::PackedMesh mesh, std::uint32_t row);
  /// Stops, and returns false, if the program in use has no instances to give `mesh`.
  bool allows_instances(const InstancedMesh& mesh);
  /// Holds back as many instances from `done` on as one record can serve, and returns how many.
  std::uint32_t enqueue_part(const InstancedMesh& mesh, std::uint32_t done, std::uint32_t row,
                             bool is_placed);
  bool end_binding(const Groups* groups);
  bool dispatch(const Groups& groups);
  void count_reads();
  void note_merging();
  void note_batches();
  void change_order(bool is_order_free);

  // These are in recording_lists.cpp.
  bool can_draw(const DrawListState& list);
  [[nodiscard]] const char* obstacle(const DrawListState& list) const;
  bool apply_listed(const DrawListState& list, std::uint32_t place, const Placement& links);
  bool link_afresh(const DrawListState& list, Placement& links);
  void draw_stretch(const DrawListState& list, std::uint32_t first, std::uint32_t end);
  std::uint32_t draw_one_by_one(const DrawListState& list, std::uint32_t first, std::uint32_t end);
  bool apply_listed(const DrawListState& list, std::uint32_t material, const Placement& records,
                    const Placement& links);
  void draw_listed(const DrawListState& list, std::uint32_t place);
  bool use_listed(const detail::ListedPipeline& own, const PipelineChoice& choose);
  void draw_group(const DrawListState& list, std::uint32_t group, bool must_walk);
  bool draw_commands(const DrawListState& list, std::uint32_t group);
  bool draw_copies(const DrawListState& list, std::uint32_t group);

  Backend& backend_;
  FrameContext& context_;
  RecordStream stream_;
  DrawQueue queue_;
  DrawContext draw_context_;

  DrawState* state_ = nullptr;
  const ProgramPlan* plan_ = nullptr;
  OpenBatches batches_;
  /// The one in use, or 0.
  Handle pipeline_ = 0;
  RowWindow row_window_;
  /// The record of a call that reads a row or a stored value where it lies, in what is shown.
  struct {
    std::uint32_t index = 0;
    std::uint32_t stride = 0;
  } placed_;
  /// For InstancePart::draw.
  std::uint32_t long_draws_ = 0;

  /// The states that this recorder has used. Each holds its layout, and with that the materials'
  /// conversions for it, should the host drop its programs.
  std::vector<std::pair<DrawState*, std::shared_ptr<const FamilyLayout>>> begun_;
  /// For follow_reload(): those of one family that were used since the state in use.
  std::vector<const DrawState*> later_states_;
  /// For RecordCounts::binds_saved.
  std::uint64_t prepares_ = 0;
  std::uint64_t calls_counted_ = 0;
  std::uint64_t groups_read_ = 0;
  /// For link_afresh(): the row of each of a list's materials.
  std::vector<std::uint32_t> material_rows_;
};

}  // namespace ferry
