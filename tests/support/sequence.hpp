#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

namespace ferry::test {

/// `count` numbers that rise from `first`.
inline std::vector<std::uint32_t> sequence(std::uint32_t first, std::uint32_t count) {
  std::vector<std::uint32_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

}  // namespace ferry::test
