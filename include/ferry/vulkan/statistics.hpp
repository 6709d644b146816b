#pragma once

#include <ferry/counts.hpp>

#include <cstdint>

namespace ferry::vk {

/// What a context holds of the device's.
struct Holdings {
  /// Buffers, for frames and for what lasts.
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
  /// Of all recorders that have finished with no error but skipped draws.
  RecordCounts recorded;
  /// Descriptor sets that were written for materials.
  std::uint64_t material_set_writes = 0;
};

}  // namespace ferry::vk
