#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace ferry {

/// Which of many items changed. Its costs follow the number of changes, not of items.
class ChangeList {
 public:
  void add(std::uint32_t index) {
    if (index / 64 >= flags_.size()) [[unlikely]] {
      flags_.resize(index / 64 + 1);
    }
    std::uint64_t& word = flags_[index / 64];
    const std::uint64_t bit = std::uint64_t{1} << index % 64;
    if ((word & bit) != 0) return;
    word |= bit;
    indices_.push_back(index);
  }

  [[nodiscard]] bool contains(std::uint32_t index) const {
    return index / 64 < flags_.size() && (flags_[index / 64] >> index % 64 & 1) != 0;
  }
  [[nodiscard]] bool empty() const { return indices_.empty(); }

  /// Each once, in any order.
  [[nodiscard]] std::span<const std::uint32_t> all() const { return indices_; }
  /// How many runs of consecutive items they make.
  [[nodiscard]] std::size_t runs() const {
    return static_cast<std::size_t>(std::ranges::count_if(
        indices_, [this](std::uint32_t index) { return !contains(index + 1); }));
  }

  /// Each once, rising.
  std::span<const std::uint32_t> sorted() {
    if (std::ranges::is_sorted(indices_)) return indices_;
    // Sorting takes as long for each change as reading a few dozen words of flags.
    if (indices_.size() * 32 < flags_.size()) {
      std::ranges::sort(indices_);
      return indices_;
    }
    auto next = indices_.begin();
    for (std::uint32_t word = 0; word < flags_.size(); ++word) {
      for (std::uint64_t rest = flags_[word]; rest != 0; rest &= rest - 1)
        *next++ = word * 64 + static_cast<std::uint32_t>(std::countr_zero(rest));
    }
    return indices_;
  }

  void clear() {
    for (const std::uint32_t index : indices_) flags_[index / 64] = 0;
    indices_.clear();
  }

 private:
  std::vector<std::uint64_t> flags_;
  std::vector<std::uint32_t> indices_;
};

}  // namespace ferry
