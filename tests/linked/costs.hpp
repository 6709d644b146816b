// Counts the allocations and the locks of ferry's code.
#pragma once

#include <cstdint>

namespace ferry::test {

struct Costs {
  std::uint64_t allocations = 0;
  std::uint64_t locks = 0;
};

/// All of this thread's so far, in the test and in static libraries, but not in the fake driver.
Costs costs_so_far();

template <class Body>
Costs costs_of(const Body& body) {
  const Costs before = costs_so_far();
  body();
  const Costs after = costs_so_far();
  return {after.allocations - before.allocations, after.locks - before.locks};
}

}  // namespace ferry::test
