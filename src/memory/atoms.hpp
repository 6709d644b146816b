#pragma once

#include <algorithm>
#include <cstdint>

#include "align.hpp"

namespace ferry {

struct ByteRange {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  friend bool operator==(const ByteRange&, const ByteRange&) = default;
};

/// The range to flush so that `written` reaches the GPU: whole atoms, or up to the memory's end.
/// Both ranges count from the start of the memory object, not of a buffer in it.
constexpr ByteRange whole_atoms(ByteRange written, std::uint64_t atom, std::uint64_t memory_size) {
  return {written.begin / atom * atom, std::min(align_up(written.end, atom), memory_size)};
}

}  // namespace ferry
