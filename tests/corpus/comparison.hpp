// Draws a vertex and a fragment shader on made-up inputs, as they were written and as ferry
// rewrites them.
#pragma once

#include "corpus/stand_ins.hpp"

namespace ferry::test {

struct Picture {
  static constexpr std::uint32_t side = 48;

  /// Red, green, blue and alpha of each pixel, summed over all that was drawn there.
  std::vector<float> numbers;

  /// How many pixels differ by more than rounding.
  [[nodiscard]] std::size_t distance(const Picture& other) const;
  [[nodiscard]] float largest_difference(const Picture& other) const;
};

/// One way to move some blocks, whose values change with every draw.
struct Comparison {
  Route route;
  std::string blocks;
  /// False if no values were found that show in the original's picture. The rest then proves
  /// little.
  bool conclusive = false;
  Picture original;
  Picture rewritten;
  /// Validation messages, draws that did not merge, or pixels that differ; empty if all is well.
  std::string faults;
};

/// Each block alone on `batch` and on `push`, then all together on `batch`, wherever ferry accepts
/// that. Throws Undrawable.
[[nodiscard]] std::vector<Comparison> compare_routes(StandIns& stand_ins, const ShaderCode& vertex,
                                                     const ShaderCode& fragment);

}  // namespace ferry::test
