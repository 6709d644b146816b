#pragma once

#include <array>
#include <vector>

#include "record/record_stream.hpp"
#include "record/run_writer.hpp"
#include "record/state_index.hpp"
#include "record/state_tracker.hpp"
#include "record/word_index.hpp"

namespace ferry {

/// A change of state that waits among the queue's runs, as two of them that no draw extends. The
/// searches for many draws then overlap, and no store to mapped memory comes between them.
struct QueuedChange {
  static constexpr std::ptrdiff_t runs = 2;
  static constexpr std::uint64_t no_mesh = UINT64_MAX;

  static bool is_part(const detail::DrawRun& run) { return run.base == no_mesh; }
  FERRY_DETAIL_INLINE static QueuedChange read(const detail::DrawRun* pair) {
    return {pair[0].first,
            {pair[0].range, pair[1].range, pair[1].first | std::uint64_t{pair[1].end} << 32}};
  }
  FERRY_DETAIL_INLINE void write(detail::DrawRun* pair) const {
    pair[0].range = value[0];
    pair[0].first = slot;
    pair[1].range = value[1];
    pair[1].first = static_cast<std::uint32_t>(value[2]);
    pair[1].end = static_cast<std::uint32_t>(value[2] >> 32);
    pair[0].base = pair[1].base = no_mesh;
  }

  std::uint32_t slot;
  StateValue value;
};

/// Stands in for the encoder in a batch whose order is free. It notes the state that each draw
/// needs, and later records the draws by pipeline, then by the rest of their state, and then by
/// mesh.
///
/// States come in the order of their first draws, and so do the meshes of one state. Each such
/// *group* keeps its draws' order. So the result depends on the calls alone, and two counting sorts
/// find it in linear time. What the instances select waits on the CPU and goes to its page in the
/// new order, which makes each group one run.
class DrawSorter final : public CommandEncoder {
 public:
  DrawSorter(CommandEncoder& encoder, RunWriter& writer, RecordStream& stream,
             RecordCounts& counts);

  /// Starts with no state known. stop() requires that it is drained.
  void start();
  void stop();

  /// Whether it can hold draws across a change of that slot.
  static constexpr bool tracks(StateSlot slot) {
    return static_cast<std::uint32_t>(slot) < layout_slot;
  }

  /// Holds back runs of the stream's newest instances, and takes the changes between them.
  void hold(std::span<const detail::DrawRun> runs, std::uint32_t marks);

  /// Says that the stream's next instances may lie elsewhere.
  void forget_stretch() {
    if (stretch_ != no_id) stretches_[std::exchange(stretch_, no_id)].end = stretch_end_;
  }

  /// Says what to count a run under if a binding's slot, which is about to change, ends it.
  void note_reason(std::uint32_t slot, std::uint64_t& reason) {
    // A new page is seldom the reason where anything else changes too.
    if (&reason != &counts_.run_ends.memory) reasons_[slot - constants_slot] = &reason;
  }

  /// The same for a bind that is to come as a QueuedChange.
  void expect_bind(std::uint32_t slot, std::uint64_t& reason) {
    ++binds_asked_;
    note_reason(slot, reason);
  }

  /// Records all that it holds, and leaves the commands in the state that was given last.
  void drain();

  /// The same for the host, whose own commands may then change any state.
  void hand_over();

  void select(const FamilyLayout& layout, PipelineKind kind) override;
  void set_state(StateSlot slot, const StateValue& value) override;
  void bind_group(std::uint32_t number, Handle group, const std::uint32_t* offsets,
                  std::uint32_t offset_count) override;
  void push_constants(std::span<const std::byte> bytes) override;
  void push_group(const GroupLayout& group, const GroupContents& contents,
                  const GroupBinding* only) override;
  /// Takes a draw that can't merge. It is grouped by its pipeline alone.
  void draw(detail::PackedMesh mesh, std::uint32_t first_instance,
            std::uint32_t instances) override;
  /// A dispatch and a copy come after all draws so far, so these two call drain().
  void dispatch(const Groups& groups) override;
  void copy(const Page& from, const Page& to, std::span<const CopyRegion> regions) override;

 private:
  /// Consecutive instances, which may trade places unless they are a table's rows.
  struct Stretch {
    RecordStream::Instances instances;
    /// The first place that is still unwritten, and the end of them all.
    std::uint32_t next;
    std::uint32_t end;
  };

  /// One draw's link, or else a run's first instance and above that its count. `mesh` and `state`
  /// are numbers in `meshes_` and `states_`.
  struct HeldDraw {
    std::uint64_t entry;
    std::uint32_t mesh;
    std::uint32_t state;
  };

  /// A draw that can't merge has a state to itself, which does not recur.
  struct HeldState {
    /// The slots that its draws show to be dynamic in its pipeline.
    std::uint64_t dynamic = 0;
    /// Once they are sorted: how many draws it has, and where their runs end in `runs_`.
    std::uint32_t draws = 0;
    std::uint32_t runs_end = 0;
  };

  [[nodiscard]] std::span<const HeldDraw> held() const { return {held_.data(), held_end_}; }
  void reserve_draws(std::size_t draws);
  void change(std::uint32_t slot, const StateValue& value);
  void change_constant(std::uint32_t slot, StateValue value);
  std::uint32_t add_state(bool merges);
  std::uint32_t find_state();
  std::uint32_t find_state_of_tasks();
  void find_stretch(std::uint32_t first);
  void hold_run(const detail::DrawRun& run);

  void order_states();
  void group_by_mesh(std::span<const HeldDraw> draws);
  [[nodiscard]] std::uint32_t stretch_of(std::uint32_t mesh) const {
    return static_cast<std::uint32_t>(meshes_.key(mesh)[2]);
  }
  void add_run(std::uint32_t mesh, std::uint32_t first, std::uint32_t end);
  std::size_t place_links(std::span<const std::uint32_t> meshes, std::uint32_t& start);
  void place_records(std::uint32_t mesh, std::span<const std::uint64_t> entries);
  void record_states();
  std::uint64_t want(std::uint32_t state);
  void prefetch_objects(std::uint32_t state) const;
  std::uint64_t& reason_for_change(std::uint64_t slots);

  CommandEncoder& encoder_;
  RunWriter& writer_;
  RecordStream& stream_;
  RecordCounts& counts_;

  StateTracker tracker_;
  /// The dynamic states that were given since the wanted pipeline. A draw that follows shows them
  /// to be dynamic in it.
  std::uint64_t given_since_pipeline_ = 0;
  /// The binds that were asked for since the last drain(), which the counts have too.
  std::uint64_t binds_asked_ = 0;
  /// What note_reason() said since then.
  std::array<std::uint64_t*, slot_count - constants_slot> reasons_{};

  StateIndex states_;
  std::vector<HeldState> held_states_;
  /// The number of the wanted state, if a draw that merges has had it since the last change.
  std::uint32_t state_ = no_id;
  /// It numbers pairs of a mesh and a stretch. A draw that can't merge has no_id for a stretch.
  WordIndex meshes_;

  /// Those up to `held_end_` are in use, and `marks_` has those of their runs.
  std::vector<HeldDraw> held_;
  HeldDraw* held_end_ = nullptr;
  std::uint32_t marks_ = 0;
  std::vector<Stretch> stretches_;
  /// The one that the next run is in, if that is known, and its links and its end so far.
  std::uint32_t stretch_ = no_id;
  const std::uint64_t* links_ = nullptr;
  std::uint32_t stretch_end_ = 0;

  /// These are kept for their capacity.
  WordIndex pipelines_;
  std::vector<std::uint32_t> pipeline_of_;
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> order_;
  std::vector<HeldDraw> by_state_;
  /// For group_by_mesh(): the meshes that it met, those of them without indices, a count for each
  /// that is otherwise 0, and the entries in their new order.
  std::vector<std::uint32_t> met_;
  std::vector<std::uint32_t> unindexed_;
  std::vector<std::uint32_t> mesh_sizes_;
  std::vector<std::uint64_t> entries_;
  std::vector<detail::DrawRun> runs_;
};

}  // namespace ferry
