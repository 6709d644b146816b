#pragma once

#include <vulkan/vulkan_core.h>

#include <string_view>
#include <vector>

namespace ferry::vk {

/// Ways in which a driver fails valid use, and that ferry steers around.
struct DriverFaults {
  /// It crashes when a set with an unwritten sampler is bound, though no pipeline reads it.
  bool needs_every_sampler = false;
  /// It copies every inline block of the pipeline layout for a draw, and crashes on one whose set
  /// is not bound, though the pipeline does not read it.
  bool needs_every_inline_block = false;
  /// Its helper invocations read zero from storage buffers, which spoils derivatives at the edges
  /// of triangles.
  bool helpers_skip_storage_reads = false;
  /// Its indexed indirect draws read from the start of the index buffer, whatever its offset.
  bool ignores_index_offsets = false;
  /// It maps memory for each descriptor set, and crashes when the process runs out of mappings,
  /// near 65,000.
  bool maps_each_set = false;
  /// It gives a set with a variable-length array the memory of the longest that its layout allows.
  bool ignores_variable_counts = false;
  /// It walks the longest array that a set's layout allows at each draw call, and so crashes on a
  /// set that was allocated with a shorter one.
  bool reads_past_variable_counts = false;
  /// It translates to Metal, and has been reported to fail on arrays of several texture types at
  /// one binding.
  bool mistranslates_bindless = false;
  /// It rounds a descriptor's range up to 4 bytes, which a runtime array's length then includes.
  bool rounds_ranges = false;

  /// A vendor may have several drivers and a driver several vendors, so only the driver's id
  /// counts.
  static DriverFaults of(const VkPhysicalDeviceDriverProperties& driver);
  [[nodiscard]] std::vector<std::string_view> descriptions() const;
};

}  // namespace ferry::vk
