// All that ferry does with SPIR-V, for words that may be anything.
#pragma once

#include <cstdint>
#include <random>
#include <span>
#include <vector>

namespace ferry::test {

/// How far an input got.
struct Exercised {
  int read = 0;
  int pushed = 0;
  int batched = 0;
  int headers = 0;
  /// Blocks whose members were moved.
  int placed = 0;
};

/// Reads the modules that lie end to end in `words` as the stages of a pipeline, merges them, and
/// tries to move their blocks on each route, and their members as a layout does. Throws
/// std::logic_error if a result breaks its contract.
Exercised exercise(std::span<const std::uint32_t> words);

/// Makes one change that mostly leaves the instructions' framing whole, and so gets past the
/// parser.
void mutate(std::vector<std::uint32_t>& words, std::minstd_rand& random);

}  // namespace ferry::test
