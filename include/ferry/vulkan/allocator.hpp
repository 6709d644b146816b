// The seam through which ferry gets all its device memory.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstddef>
#include <cstdint>

namespace ferry::vk {

enum class MemoryUse : std::uint8_t {
  /// Host-visible and mapped; device-local if possible. The host writes it and never reads it.
  mapped,
  /// Device-local; mapped too if that is free to have, which spares ferry some staging.
  device,
};

/// A buffer and the memory that is bound to it.
struct Allocation {
  VkBuffer buffer = VK_NULL_HANDLE;
  /// The buffer's first byte, or null if it is not mapped. All of `memory` stays mapped for as long
  /// as the buffer lives.
  std::byte* mapped = nullptr;
  VkDeviceMemory memory = VK_NULL_HANDLE;
  /// Where the buffer starts in `memory`, and the size of all of `memory`. ferry flushes
  /// non-coherent memory itself, by whole atoms, and needs both for that.
  VkDeviceSize memory_offset = 0;
  VkDeviceSize memory_size = 0;
  VkMemoryPropertyFlags properties = 0;
  /// The allocator's own.
  void* user_data = nullptr;
};

/// Implement this to have ferry use your allocator. A context makes one call at a time, from
/// whichever thread needs a page.
class Allocator {
 public:
  virtual ~Allocator() = default;

  /// Creates a buffer and binds memory to it. On failure, leaves nothing behind. In non-coherent
  /// memory, no two buffers may share an atom.
  virtual VkResult create(const VkBufferCreateInfo& info, MemoryUse use,
                          Allocation& allocation) = 0;
  /// The GPU has finished with it.
  virtual void destroy(const Allocation& allocation) = 0;
};

}  // namespace ferry::vk
