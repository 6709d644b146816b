#pragma once

#include <cstdint>

namespace ferry::vk {

/// What one recorder recorded, or several together.
struct RecordCounts {
  /// Calls of draw(), and the vkCmdDraw* commands that they became.
  std::uint64_t draws = 0;
  std::uint64_t draw_calls = 0;
  std::uint64_t dispatches = 0;
  /// Commands that bound or pushed a descriptor set, and how many more it would have taken to bind
  /// each set that a program reads for each draw.
  std::uint64_t set_binds = 0;
  std::uint64_t binds_saved = 0;
  /// Descriptor sets that had to be written.
  std::uint64_t set_writes = 0;
  /// Per-frame memory: what holds blocks, indirect commands and staged rows, and what was skipped
  /// to align them.
  std::uint64_t bytes_used = 0;
  std::uint64_t bytes_padded = 0;
  /// Table rows that were sent.
  std::uint64_t bytes_uploaded = 0;

  [[nodiscard]] std::uint64_t draws_saved() const { return draws - draw_calls; }
  RecordCounts& operator+=(const RecordCounts& other);
};

/// What a context holds of the device's.
struct Holdings {
  /// Buffers, for frames and for what lasts; with ferry's own allocator, each is a VkDeviceMemory.
  std::uint64_t pages = 0;
  std::uint64_t page_bytes = 0;
  /// The part of page_bytes that is in the GPU's own memory.
  std::uint64_t device_local_bytes = 0;
  std::uint64_t descriptor_pools = 0;
  /// Allocated from those pools, whether in use or waiting to be reused.
  std::uint64_t descriptor_sets = 0;
};

/// What a context holds now, and what it has done since it was made.
struct Statistics : Holdings {
  /// The high-water mark of each holding.
  Holdings peak;
  /// Of all recorders that have finished without an error.
  RecordCounts recorded;
  /// Descriptor sets that were written for materials.
  std::uint64_t material_set_writes = 0;
};

}  // namespace ferry::vk
