#include "layout/step_list.hpp"

#include <algorithm>
#include <span>

namespace ferry {
namespace {

using Step = StepList::Step;
using StepKind = Step::Kind;

/// An array that takes more steps than this becomes a loop.
constexpr std::uint64_t most_unrolled_steps = 8;

/// Whether the steps start with three packed vec3, each of which goes to 16 bytes of its own.
bool starts_with_mat3(std::span<const Step> steps) {
  const auto is_column = [&](std::uint32_t i) {
    return steps[i].kind == StepKind::copy && steps[i].from == steps[0].from + 12 * i &&
           steps[i].to == steps[0].to + 16 * i && steps[i].size == 12;
  };
  return steps.size() >= 3 && is_column(0) && is_column(1) && is_column(2);
}

StepKind quickest_kind(const Step& step) {
  if (step.kind == StepKind::zero_extend && step.size == 1 && step.extended_size == 4) {
    return StepKind::byte_to_32;
  }
  if (step.kind != StepKind::copy) return step.kind;
  if (step.size == 4) return StepKind::copy_4;
  if (step.size == 8) return StepKind::copy_8;
  if (step.size == 12) return StepKind::copy_12;
  return step.size >= 16 && step.size <= 128 ? StepKind::copy_16_to_128 : StepKind::copy;
}

}  // namespace

// Two copies that shift by the same amount become one. The bytes between them are padding in the
// block, provided that no earlier step reached past the first.
bool StepList::joins_last(const Step& step) const {
  if (steps_.empty() || step.kind != StepKind::copy || steps_.back().kind != StepKind::copy)
    return false;
  const Step& last = steps_.back();
  if (std::int64_t{step.to} - step.from != std::int64_t{last.to} - last.from) return false;
  const std::uint32_t last_end = last.to + last.size;
  return step.to == last_end || (gaps_ == Gaps::copied && last_end == end_ && step.to > end_);
}

void StepList::add(const Step& step) {
  if (joins_last(step)) {
    steps_.back().size = step.to + step.size - steps_.back().to;
  } else {
    steps_.push_back(step);
  }
  if (step.kind == StepKind::loop) return;  // add_array() knows where it ends
  end_ = std::max(end_, step.to + std::max<std::uint32_t>(step.size, step.extended_size));
}

void StepList::add_array(const StepList& element, const Array& array,
                         std::vector<CopyPlan::Loop>& loops) {
  if (element.steps_.empty()) return;
  const Step& first = element.steps_.front();
  const std::uint32_t last_element = (array.count - 1) * array.to_stride;
  const bool all_join = element.steps_.size() == 1 && first.kind == StepKind::copy &&
                        array.from_stride == array.to_stride &&
                        (gaps_ == Gaps::copied || first.size == array.to_stride);
  if (all_join) {
    add({StepKind::copy, 0, array.from + first.from, array.to + first.to,
         last_element + first.size});
  } else if (std::uint64_t{array.count} * element.steps_.size() <= most_unrolled_steps) {
    for (std::uint32_t i = 0; i < array.count; ++i) {
      for (Step step : element.steps_) {
        step.from += array.from + i * array.from_stride;
        step.to += array.to + i * array.to_stride;
        add(step);
      }
    }
  } else {
    add({StepKind::loop, 0, array.from, array.to, static_cast<std::uint32_t>(loops.size())});
    loops.push_back({array.count, array.from_stride, array.to_stride,
                     gaps_ == Gaps::copied ? element.tuned() : element.steps_});
  }
  end_ = std::max(end_, array.to + last_element + element.end_);
}

CopyPlan::Steps StepList::tuned() const {
  CopyPlan::Steps tuned;
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    Step& step = tuned.emplace_back(steps_[i]);
    if (starts_with_mat3(std::span(steps_).subspan(i))) {
      step.kind = StepKind::mat3;
      i += 2;
    } else {
      step.kind = quickest_kind(step);
    }
  }
  return tuned;
}

bool StepList::is_one_copy() const {
  return steps_.size() == 1 && steps_[0].kind == StepKind::copy && steps_[0].from == steps_[0].to;
}

}  // namespace ferry
