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

}  // namespace ferry::vk
