#pragma once

#include <ferry/layout/copy_plan.hpp>

#include <cstdint>
#include <vector>

namespace ferry {

/// Collects the steps of a CopyPlan, and keeps them few.
class StepList {
 public:
  using Step = CopyPlan::Step;

  /// Whether two copies may become one that also covers the bytes between them. In a block those
  /// are padding; in C++ they may be a member.
  enum class Gaps : std::uint8_t { copied, kept };

  /// Where an array is on both sides.
  struct Array {
    std::uint32_t from;
    std::uint32_t to;
    std::uint32_t count;
    std::uint32_t from_stride;
    std::uint32_t to_stride;
  };

  explicit StepList(Gaps gaps) : gaps_(gaps) {}

  void add(const Step& step);
  /// Adds the steps of `element` for each of the array's. A loop that it needs goes into `loops`.
  void add_array(const StepList& element, const Array& array, std::vector<CopyPlan::Loop>& loops);

  [[nodiscard]] const CopyPlan::Steps& steps() const { return steps_; }
  /// The same for packing, with the quickest kind for each step.
  [[nodiscard]] CopyPlan::Steps tuned() const;
  /// Whether it is one copy, to the offset that it comes from.
  [[nodiscard]] bool is_one_copy() const;
  /// The end of the highest byte of the block that a step covers.
  [[nodiscard]] std::uint32_t end() const { return end_; }

 private:
  [[nodiscard]] bool joins_last(const Step& step) const;

  Gaps gaps_;
  CopyPlan::Steps steps_;
  std::uint32_t end_ = 0;
};

}  // namespace ferry
