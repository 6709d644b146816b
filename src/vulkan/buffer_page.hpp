#pragma once

#include <ferry/vulkan/allocator.hpp>

#include "memory/page.hpp"

namespace ferry::vk {

/// Every page on Vulkan is one of these. Its `bytes` are null if it is not mapped.
struct BufferPage : Page {
  Allocation allocation;
};

inline const Allocation& allocation_of(const Page& page) {
  return static_cast<const BufferPage&>(page).allocation;
}

inline VkBuffer buffer_of(const Page& page) { return allocation_of(page).buffer; }

/// Whether the host can write a part of it. Flushing by atoms could undo what a shader wrote beside
/// that part, so the memory must be coherent.
inline bool is_writable_in_place(const Page& page) {
  return page.bytes != nullptr &&
         (allocation_of(page).properties & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) != 0;
}

}  // namespace ferry::vk
