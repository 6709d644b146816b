#pragma once

#include <ferry/error.hpp>
#include <ferry/plan/planner.hpp>
#include <ferry/shader/interface.hpp>
#include <ferry/vulkan/resources.hpp>

#include <cstdint>

#include "vulkan/buffer_page.hpp"

namespace ferry::vk {

/// What one array element of one binding is to hold. Its type says which part counts.
struct Descriptor {
  VkDescriptorBufferInfo buffer{};
  VkDescriptorImageInfo image{};
  VkBufferView texels = VK_NULL_HANDLE;
  /// The id of the page that `buffer` is; 0 for the host's objects.
  std::uint64_t page = 0;
  bool given = false;
};

/// Whether two descriptors name the same handles. That makes them the same objects only within one
/// recorder, during which the host may destroy nothing that it has bound.
bool same_handles(const Descriptor& first, const Descriptor& second);

/// Checks that the host's object suits that element of `resource`.
Result<Descriptor> describe(const HostObject& object, const Resource& resource,
                            std::uint32_t element, const Limits& limits);

/// The error for a draw that reads what nothing was bound to.
Error never_bound(const Resource& resource, std::uint32_t element);

inline Descriptor describe(const Placement& place) {
  return {.buffer = {buffer_of(*place.page), place.offset, place.size},
          .page = place.page->id,
          .given = true};
}

}  // namespace ferry::vk
