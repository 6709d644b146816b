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
  /// It lays an inline block over the set's descriptors if the block's binding number is not below
  /// the layout's count of bindings.
  bool misplaces_inline_after_gaps = false;
  /// Its helper invocations read zero from storage buffers, which spoils derivatives at the edges
  /// of triangles.
  bool helpers_skip_storage_reads = false;
  /// It maps memory for each descriptor set, and crashes when the process runs out of mappings,
  /// near 65,000.
  bool maps_each_set = false;
  /// It gives a set with a variable-length array the memory of the longest that its layout allows.
  bool ignores_variable_counts = false;
  /// It translates to Metal, and has been reported to fail on arrays of several texture types at
  /// one binding.
  bool mistranslates_bindless = false;

  static DriverFaults of(const VkPhysicalDeviceProperties& device);
  [[nodiscard]] std::vector<std::string_view> descriptions() const;
};

}  // namespace ferry::vk
