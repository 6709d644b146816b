#pragma once

#include <ferry/error.hpp>
#include <ferry/plan/planner.hpp>
#include <ferry/shader/interface.hpp>
#include <ferry/vulkan/resources.hpp>

#include <cstdint>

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

/// Each checks that the host's object suits `resource`.
Result<Descriptor> describe(const Texture& texture, const Resource& resource, const Limits& limits);
Result<Descriptor> describe(const Sampler& sampler, const Resource& resource, const Limits& limits);
Result<Descriptor> describe(const Buffer& buffer, const Resource& resource, const Limits& limits);
Result<Descriptor> describe(const TexelBuffer& texels, const Resource& resource,
                            const Limits& limits);

}  // namespace ferry::vk
