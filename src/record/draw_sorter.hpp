#pragma once

#include <array>
#include <vector>

#include "memory/content_index.hpp"
#include "record/record_stream.hpp"
#include "record/run_writer.hpp"
#include "record/word_index.hpp"

namespace ferry {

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

  /// It stands for the push constants among the numbers of groups.
  static constexpr std::uint32_t constants = max_groups;

  /// Starts with no state known. stop() requires that it is drained.
  void start();
  void stop();

  /// A change of state can wait among the queue's runs, as two of them that no draw extends. The
  /// searches for many draws then overlap, and no store to mapped memory comes between them.
  static constexpr std::uint64_t no_mesh = ~tasks_bit;
  FERRY_DETAIL_INLINE static void write_change(detail::DrawRun* pair, std::uint32_t slot,
                                               const StateValue& value) {
    pair[0].range = value[0];
    pair[0].first = slot;
    pair[1].range = value[1];
    pair[1].first = static_cast<std::uint32_t>(value[2]);
    pair[1].end = static_cast<std::uint32_t>(value[2] >> 32);
    pair[0].base = pair[1].base = no_mesh;
  }
  /// The slot of the group of that number, and its value for up to one dynamic offset.
  static constexpr std::uint32_t group_slot(std::uint32_t number) {
    return first_group_slot + number;
  }
  static constexpr StateValue group_value(Handle group, const std::uint32_t* offsets,
                                          std::uint32_t offset_count) {
    return {group, offset_count != 0 ? offset_count | std::uint64_t{offsets[0]} << 32 : 0};
  }
  /// Says whether write_change() can take that slot.
  static constexpr bool can_wait(StateSlot slot) {
    return static_cast<std::uint32_t>(slot) < layout_slot;
  }

  /// Holds back runs of the stream's newest instances, and takes the changes between them.
  void hold(std::span<const detail::DrawRun> runs);

  /// Says that the stream's next instances may lie elsewhere.
  void forget_stretch() { stretch_ = no_id; }

  /// Says what to count a run under if the group of that number, which is about to change, ends it.
  void blame(std::uint32_t number, std::uint64_t& reason) {
    // A new page is seldom the reason where anything else changes too.
    if (&reason != &counts_.run_ends.memory) reasons_[number] = &reason;
  }

  /// Records all that it holds, and leaves the commands in the state that was given last.
  void drain();

  /// Says that the host may have changed any state since drain().
  void forget_state();

  void select(const FamilyLayout& layout, PipelineKind kind) override;
  void set_state(StateSlot slot, const StateValue& value) override;
  void bind_group(std::uint32_t number, Handle group, const std::uint32_t* offsets,
                  std::uint32_t offset_count) override;
  void bind_pair(std::uint32_t number, Handle first, Handle second, const std::uint32_t* offsets,
                 std::uint32_t first_count, std::uint32_t second_count) override;
  void push_constants(std::span<const std::byte> bytes) override;
  void push_group(const GroupLayout& group, const GroupContents& contents,
                  const GroupBinding* only) override;
  /// Takes a draw that can't merge. It is grouped by its pipeline alone.
  void draw(detail::PackedMesh mesh, std::uint32_t first_instance,
            std::uint32_t instances) override;
  /// These two drain it.
  void dispatch(const Groups& groups) override;
  void copy(const Page& from, const Page& to, std::span<const CopyRegion> regions) override;

 private:
  /// The slots of the state are those of StateSlot, and then these. In those from `layout_slot` on,
  /// and in the pipeline's, zeros stand for nothing.
  static constexpr std::uint32_t layout_slot = 30;
  static constexpr std::uint32_t constants_slot = 31;
  static constexpr std::uint32_t first_group_slot = 32;
  using State = std::array<StateValue, first_group_slot + max_groups>;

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

  /// A draw that can't merge has a state to itself.
  struct HeldState {
    bool merges = false;
    std::uint32_t hash = 0;
    std::uint32_t draws = 0;
    /// The slots that its draws show to be dynamic in its pipeline.
    std::uint64_t dynamic = 0;
    /// Where its runs end in `runs_`, once they are sorted.
    std::uint32_t runs_end = 0;
  };

  [[nodiscard]] bool wants_graphics_pipeline() const {
    return static_cast<PipelineKind>(wanted_[layout_slot][1]) == PipelineKind::graphics;
  }
  void change(std::uint32_t slot, const StateValue& value);
  void change_known(std::uint32_t slot, const StateValue& value);
  void vary(std::uint32_t slot);
  [[nodiscard]] StateValue value_in(std::uint32_t state, std::size_t place) const;
  std::uint32_t add_state(bool merges);
  void find_state();
  void find_state_of_tasks();
  const detail::DrawRun* hold_alike(const detail::DrawRun* run, const detail::DrawRun* end);
  void find_stretch(std::uint32_t first);
  StateValue keep(std::span<const std::byte> bytes);
  [[nodiscard]] const std::byte* kept(const StateValue& value) const;

  void order_states();
  void group_by_mesh(std::span<const HeldDraw> draws);
  void place_group(std::uint32_t mesh, std::span<const std::uint64_t> entries);
  void record_states();
  std::uint64_t want(std::uint32_t state);
  std::uint64_t& reason_for_change(std::uint64_t slots);
  void note_pipeline();
  [[nodiscard]] Handle other_pipeline(std::uint32_t state) const;
  void record_state(std::uint64_t dynamic, std::uint32_t state = no_id);
  void record_slot(std::uint32_t slot);

  CommandEncoder& encoder_;
  RunWriter& writer_;
  RecordStream& stream_;
  RecordCounts& counts_;

  /// What the next draw needs, what the commands have, and the slots in which the two may differ.
  State wanted_{};
  State recorded_{};
  std::uint64_t touched_ = 0;
  /// The slots of StateSlot that were given. The others have what the host left there.
  std::uint64_t known_ = 0;
  /// The slots that were given since the wanted pipeline. A draw that follows shows them to be
  /// dynamic in it, and the second has those for which that is known of the recorded pipeline.
  std::uint64_t given_since_pipeline_ = 0;
  std::uint64_t known_dynamic_ = 0;
  /// The first two graphics pipelines that drew since the last drain(), and how many states came
  /// before each.
  struct EarlyPipeline {
    Handle handle = 0;
    std::uint32_t state = 0;
  };
  std::array<EarlyPipeline, 2> early_pipelines_{};
  /// The binds that were asked for since the last drain(), which the counts have too.
  std::uint64_t binds_asked_ = 0;
  /// What blame() said since then.
  std::array<std::uint64_t*, constants + 1> reasons_{};

  /// The slots in which held draws differ, and the place of each among those.
  std::vector<std::uint32_t> varying_;
  std::uint64_t varying_mask_ = 0;
  std::array<std::uint8_t, std::tuple_size_v<State>> place_of_{};
  /// `states_` numbers the states by their values in those slots. There is such an index for each
  /// count of slots, so that a steady frame allocates nothing.
  std::vector<ContentIndex> states_by_width_;
  ContentIndex* states_;
  /// The wanted state's values in the varying slots, then zeros; and its number if that is known.
  std::array<StateValue, std::tuple_size_v<State> + 2> state_key_{};
  std::uint32_t state_ = no_id;
  /// The hash of each of those values, and their sum.
  std::array<std::uint32_t, std::tuple_size_v<State>> value_hashes_{};
  std::uint32_t state_hash_ = 0;
  /// The value that each of those slots had for the first held draw.
  State first_values_{};
  std::vector<HeldState> held_states_;
  /// It numbers pairs of a mesh and a stretch. A draw that can't merge has no_id for a stretch.
  WordIndex meshes_;

  /// The first `held_count_` are in use.
  std::vector<HeldDraw> held_;
  std::uint32_t held_count_ = 0;
  std::vector<Stretch> stretches_;
  /// The one that the next run is in, if that is known.
  std::uint32_t stretch_ = no_id;
  /// Values that are too long for a slot, in an index for each length.
  std::vector<ContentIndex> long_values_;

  /// These are kept for their capacity.
  std::vector<std::byte> padded_;
  WordIndex pipelines_;
  std::vector<std::uint32_t> pipeline_of_;
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> order_;
  std::vector<HeldDraw> by_state_;
  /// For group_by_mesh(): the meshes that it met, a count for each that is otherwise 0, and the
  /// entries in their new order.
  std::vector<std::uint32_t> met_;
  std::vector<std::uint32_t> mesh_sizes_;
  std::vector<std::uint64_t> entries_;
  std::vector<detail::DrawRun> runs_;
  GroupContents pushed_{GroupLayout{}};
};

}  // namespace ferry
