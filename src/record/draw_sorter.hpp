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
/// Groups come in the order of their first draws, and each keeps its draws' order. So the result
/// depends on the calls alone, and counting sorts find it in linear time. What their instances
/// select waits on the CPU and goes to its page in the new order, which makes each group one run.
class DrawSorter final : public CommandEncoder {
 public:
  DrawSorter(CommandEncoder& encoder, RunWriter& writer, RecordStream& stream, RecordCounts& counts)
      : encoder_(encoder), writer_(writer), stream_(stream), counts_(counts) {}

  /// It stands for the push constants among the numbers of groups.
  static constexpr std::uint32_t constants = max_groups;

  /// Starts with no state known. stop() requires that it is drained.
  void start();
  void stop();

  /// Holds back runs that need the present state, and are of the stream's newest instances.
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

  /// A state's key has 16 bits for each slot in which held draws differ. Should they need more, it
  /// drains.
  static constexpr std::size_t most_varying = 12;
  static constexpr std::uint32_t most_values = UINT16_MAX;

  /// A key has the number of the slot's value, xor that of its first. So the keys from before it
  /// varied are still right.
  struct VaryingSlot {
    std::uint32_t slot;
    std::uint32_t first_value;
  };

  struct Run {
    std::uint32_t first;
    std::uint32_t count;
  };

  /// Its constructor keeps it off the stack, where it would be stored in parts and loaded whole.
  struct HeldRun {
    HeldRun(std::uint32_t of, std::uint32_t from, std::uint32_t length)
        : group(of), first(from), count(length) {}

    std::uint32_t group;
    std::uint32_t first;
    std::uint32_t count;
  };

  [[nodiscard]] bool wants_graphics_pipeline() const {
    return static_cast<PipelineKind>(wanted_[layout_slot][1]) == PipelineKind::graphics;
  }
  void change(std::uint32_t slot, const StateValue& value);
  bool vary(std::uint32_t slot);
  /// The number of the value that `state` has for the slot at `place` among the varying ones.
  [[nodiscard]] std::uint32_t number_in(std::uint32_t state, std::size_t place) const;
  void find_stretch(std::uint32_t first);
  [[nodiscard]] std::uint32_t state_of(std::uint32_t group) const {
    return static_cast<std::uint32_t>(keys_.key(group)[2]);
  }
  StateValue keep(std::span<const std::byte> bytes);
  [[nodiscard]] const std::byte* kept(const StateValue& value) const;

  void order_groups();
  [[nodiscard]] std::span<const Run> runs_of(std::uint32_t group) const {
    return std::span(sorted_runs_).subspan(places_[group].first, places_[group].count);
  }
  void place_instances();
  void record_groups();
  std::uint64_t want(std::uint32_t state);
  std::uint64_t& reason_for_change(std::uint64_t slots);
  void add_draws(std::uint32_t group);
  void record_state();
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
  /// The last two graphics pipelines that were given, the newer first.
  std::array<Handle, 2> recent_pipelines_{};
  /// The binds that were asked for since the last drain(), which the counts have too.
  std::uint64_t binds_asked_ = 0;
  /// What blame() said since then.
  std::array<std::uint64_t*, constants + 1> reasons_{};

  std::vector<VaryingSlot> varying_;
  std::uint64_t varying_mask_ = 0;
  std::array<std::uint8_t, std::tuple_size_v<State>> place_of_{};
  /// These number the varying slots' values and the states.
  WordIndex values_;
  WordIndex states_;
  /// It numbers the groups, by their mesh, state and stretch. A draw that can't merge has no_id for
  /// the last, and a group and a state to itself.
  WordIndex keys_;
  /// The wanted state's key, and its number if that is known.
  WordIndex::Key state_key_{};
  std::uint32_t state_ = no_id;

  std::vector<HeldRun> runs_;
  std::vector<Stretch> stretches_;
  /// The one that the next run is in, if that is known.
  std::uint32_t stretch_ = no_id;
  /// Values that are too long for a slot, in an index for each length.
  std::vector<ContentIndex> long_values_;

  /// These are kept for their capacity.
  std::vector<std::byte> padded_;
  std::vector<std::uint32_t> ranks_;
  std::vector<std::uint32_t> pipeline_ranks_;
  std::vector<std::uint32_t> order_;
  std::vector<std::uint32_t> spare_order_;
  std::vector<std::uint32_t> starts_;
  std::vector<Run> sorted_runs_;
  /// Where each group has its runs among those.
  std::vector<Run> places_;
  std::vector<detail::DrawRun> draws_;
  GroupContents pushed_{GroupLayout{}};
};

}  // namespace ferry
