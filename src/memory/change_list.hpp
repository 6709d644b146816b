#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace ferry {

/// Which of many items changed. Its costs follow the number of changes, not of items.
class ChangeList {
 public:
  void add(std::uint32_t index) {
    if (index >= flags_.size()) flags_.resize(std::size_t{index} + 1);
    if (flags_[index]) return;
    flags_[index] = true;
    indices_.push_back(index);
  }

  [[nodiscard]] bool contains(std::uint32_t index) const {
    return index < flags_.size() && flags_[index];
  }
  [[nodiscard]] bool empty() const { return indices_.empty(); }

  /// Each once, rising.
  std::span<const std::uint32_t> sorted() {
    if (!std::ranges::is_sorted(indices_)) std::ranges::sort(indices_);
    return indices_;
  }

  void clear() {
    for (const std::uint32_t index : indices_) flags_[index] = false;
    indices_.clear();
  }

 private:
  std::vector<bool> flags_;
  std::vector<std::uint32_t> indices_;
};

}  // namespace ferry
