#pragma once

#include <ferry/layout/copy_plan.hpp>

namespace ferry {

/// Bytes of the C++ value and where they lie in the block, which may have widened them.
struct CopyPlan::Piece {
  std::uint32_t from;
  std::uint32_t size;
  std::uint32_t to;
  std::uint32_t widened_by;
  bool is_signed;
};

}  // namespace ferry
