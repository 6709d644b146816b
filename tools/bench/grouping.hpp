// A counting sort, for the baselines that draw in any order.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace ferry::tool::bench {

class Grouping {
 public:
  /// Every key is less than `keys`.
  explicit Grouping(std::size_t keys) : ends_(keys) {}

  /// Calls `put(place, index)` for each index below `count`, so that the places are in the order of
  /// `key_of(index)`. Those with equal keys keep their order.
  template <class KeyOf, class Put>
  void sort(std::uint32_t count, KeyOf key_of, Put put) {
    std::ranges::fill(ends_, 0);
    std::uint32_t* const ends = ends_.data();
    for (std::uint32_t index = 0; index < count; ++index) ++ends[key_of(index)];
    std::exclusive_scan(ends_.begin(), ends_.end(), ends_.begin(), 0U);
    for (std::uint32_t index = 0; index < count; ++index) put(ends[key_of(index)]++, index);
  }

  /// Calls `visit(key, first_place, count)` for each key that the last sort met.
  template <class Visit>
  void for_each_group(Visit visit) const {
    for (std::uint32_t key = 0, first = 0; key < ends_.size(); first = ends_[key++]) {
      if (ends_[key] != first) visit(key, first, ends_[key] - first);
    }
  }

 private:
  std::vector<std::uint32_t> ends_;
};

}  // namespace ferry::tool::bench
