#pragma once

#include <ferry/counts.hpp>

#include <array>
#include <span>
#include <vector>

#include "memory/content_index.hpp"
#include "resources/backend.hpp"

namespace ferry {

/// The slots of a draw's whole state are those of StateSlot, and then these. In those from
/// `layout_slot` on, and in the pipeline's, zeros stand for nothing.
inline constexpr std::uint32_t layout_slot = 30;
inline constexpr std::uint32_t constants_slot = 31;
constexpr std::uint32_t group_slot(std::uint32_t number) { return 32 + number; }
inline constexpr std::uint32_t slot_count = group_slot(max_groups);
static_assert(static_cast<std::uint32_t>(StateSlot::first_vertex_buffer) + 16 <= layout_slot &&
                  slot_count <= 64,
              "a word has a bit for each slot, with the usual vertex buffers among them");
inline constexpr auto pipeline_slot = static_cast<std::uint32_t>(StateSlot::pipeline);

constexpr std::uint64_t slot_bit(std::uint32_t slot) { return std::uint64_t{1} << slot; }

inline bool is_same_value(const StateValue& first, const StateValue& second) {
  return ((first[0] ^ second[0]) | (first[1] ^ second[1]) | (first[2] ^ second[2])) == 0;
}

/// Knows the state that the commands have and the one that the next draw wants, and records the
/// difference. A DrawSorter needs that, as it records its draws in another order than they came.
class StateTracker {
 public:
  using State = std::array<StateValue, slot_count>;

  StateTracker(CommandEncoder& encoder, RecordCounts& counts)
      : encoder_(encoder), counts_(counts) {}

  /// Starts with no state known or wanted. stop() drops the values that it made.
  void start();
  void stop();
  /// Says that the host may have changed any state.
  void forget();

  /// The value of a group's slot, for up to `most_short_offsets`. Its second word has their count,
  /// which for a pushed group is UINT32_MAX.
  static constexpr std::uint32_t most_short_offsets = 3;
  static constexpr StateValue short_value(Handle group, const std::uint32_t* offsets,
                                          std::uint32_t offset_count) {
    const auto offset = [&](std::uint32_t i) {
      return std::uint64_t{i < offset_count ? offsets[i] : 0};
    };
    return {group, offset_count | offset(0) << 32, offset(1) | offset(2) << 32};
  }
  /// These three make any value of a group's slot, and one of the constants'.
  StateValue value_of(Handle group, const std::uint32_t* offsets, std::uint32_t offset_count);
  StateValue value_of(const GroupLayout& pushed, const GroupContents& contents);
  StateValue value_of(std::span<const std::byte> constants);

  /// The state that the next draw needs.
  [[nodiscard]] const State& wanted() const { return wanted_; }
  FERRY_DETAIL_INLINE void want(std::uint32_t slot, const StateValue& value) {
    wanted_[slot] = {value[0], value[1], value[2]};
    touched_ |= slot_bit(slot);
  }

  /// Whether the slot has been given. If not, it has what the host left there.
  [[nodiscard]] bool knows(std::uint32_t slot) const { return (known_ & slot_bit(slot)) != 0; }
  /// Says that the slot is given for the first time. It then counts as having anything but `value`,
  /// so that this is recorded.
  void learn(std::uint32_t slot, const StateValue& value) {
    known_ |= slot_bit(slot);
    recorded_[slot] = {~value[0]};
  }

  /// The pipeline that was recorded last, or 0.
  [[nodiscard]] Handle recorded_pipeline() const { return recorded_[pipeline_slot][0]; }

  /// Says that the host gave the wanted pipeline after `states` states. record() may then bind it
  /// for a moment, where it has to bind another pipeline a second time.
  void note_pipeline(std::uint32_t states) {
    const Handle handle = wanted_[pipeline_slot][0];
    auto& [first, second] = early_pipelines_;
    if (second.handle == 0 && first.handle != handle && wants_graphics_pipeline())
      (first.handle == 0 ? first : second) = {handle, states};
  }
  /// Forgets all but the wanted one, as the states are numbered anew.
  void forget_pipelines() {
    early_pipelines_ = {};
    note_pipeline(0);
  }

  /// Records the slots in which the commands differ from wanted(). `dynamic` has slots that are
  /// known to be so in the wanted pipeline, and `state` is the number of the wanted state if it has
  /// one.
  void record(std::uint64_t dynamic, std::uint32_t state = no_id);

 private:
  struct EarlyPipeline {
    Handle handle = 0;
    std::uint32_t state = 0;
  };

  [[nodiscard]] bool wants_graphics_pipeline() const {
    return is_graphics_pipeline(static_cast<PipelineKind>(wanted_[layout_slot][1]));
  }
  [[nodiscard]] Handle other_pipeline(std::uint32_t state) const;
  void record_slot(std::uint32_t slot);
  std::uint64_t keep(std::span<const std::byte> bytes);
  [[nodiscard]] const std::byte* kept(const StateValue& value) const;

  CommandEncoder& encoder_;
  RecordCounts& counts_;

  State wanted_{};
  State recorded_{};
  /// A bit for each slot in which those two may differ, and for each that knows() is true of.
  std::uint64_t touched_ = 0;
  std::uint64_t known_ = 0;
  /// The slots that are known to be dynamic in the recorded pipeline.
  std::uint64_t known_dynamic_ = 0;
  /// The first two graphics pipelines that were noted since forget_pipelines().
  std::array<EarlyPipeline, 2> early_pipelines_{};
  /// Values that are too long for a slot, in an index for each length.
  std::vector<ContentIndex> long_values_;

  /// These two are kept for their capacity.
  std::vector<std::byte> padded_;
  GroupContents pushed_{GroupLayout{}};
};

}  // namespace ferry
