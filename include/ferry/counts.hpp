#pragma once

#include <cstdint>

namespace ferry {

/// What one recorder recorded, or several together.
struct RecordCounts {
  /// Calls of draw(), and the draw commands that they became.
  std::uint64_t draws = 0;
  std::uint64_t draw_calls = 0;
  std::uint64_t dispatches = 0;
  /// Draws, dispatches and calls of prepare() that lacked a value or an object. The counts above
  /// leave them out.
  std::uint64_t draws_skipped = 0;
  /// Commands that bound or pushed a descriptor set (on WebGPU, a bind group), and how many more it
  /// would have taken to bind each set that a program reads for each draw.
  std::uint64_t set_binds = 0;
  std::uint64_t binds_saved = 0;
  /// Descriptor sets that had to be written, or bind groups made.
  std::uint64_t set_writes = 0;
  /// Per-frame memory: what holds blocks, indirect commands and staged rows, and what was skipped
  /// to align them. A value that an earlier recorder of the frame left there counts in both.
  std::uint64_t bytes_used = 0;
  std::uint64_t bytes_padded = 0;
  /// Table rows that were sent.
  std::uint64_t bytes_uploaded = 0;

  [[nodiscard]] std::uint64_t draws_saved() const { return draws - draw_calls; }
  RecordCounts& operator+=(const RecordCounts& other);
};

}  // namespace ferry
