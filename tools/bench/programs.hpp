// What it costs to add a program to a layout that already has few, or many.
#pragma once

#include <cstdint>

namespace ferry::tool::bench {

/// The early time is that of the programs within `program_reach` of this one. The late time is that
/// of as many at the end.
inline constexpr std::uint32_t early_program = 10;
inline constexpr std::uint32_t program_reach = 5;
/// Each round starts with a new context, and the medians are over all rounds.
inline constexpr std::uint32_t program_rounds = 5;

inline constexpr std::uint32_t least_programs = 2 * (early_program + program_reach);
inline constexpr std::uint32_t most_programs = 100'000;

struct ProgramCosts {
  struct Holdings {
    std::uint64_t pages = 0;
    std::uint64_t descriptor_pools = 0;
  };

  std::uint32_t programs = 0;
  double early_ms = 0;
  double late_ms = 0;
  /// What the context holds with the layout and a material, and then with all the programs too.
  Holdings before = {};
  Holdings after = {};
};

}  // namespace ferry::tool::bench
