#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <vector>

namespace ferry::vk {

/// Who supplies what a binding holds.
enum class Filler : std::uint8_t {
  host,
  ferry,
  /// A resource of the host's that no program reads. It is never written.
  nobody,
};

struct SetBinding {
  /// For an inline block, descriptorCount counts bytes.
  VkDescriptorSetLayoutBinding layout{};
  Filler filler = Filler::host;
  /// For a buffer that ferry fills, the least range that it can have.
  std::uint32_t least_range = 0;
  /// Its first element among the set's descriptors; for an inline block, among its inline bytes.
  std::uint32_t first = 0;

  [[nodiscard]] bool is_inline() const {
    return layout.descriptorType == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
  }
  [[nodiscard]] bool is_dynamic() const {
    return layout.descriptorType == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC ||
           layout.descriptorType == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
  }
  [[nodiscard]] bool has_sampler() const {
    return layout.descriptorType == VK_DESCRIPTOR_TYPE_SAMPLER ||
           layout.descriptorType == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  }
};

/// The bindings of a descriptor set layout, numbered and counted.
struct SetShape {
  SetShape(std::vector<SetBinding> unsorted, VkDescriptorSetLayoutCreateFlags layout_flags);

  [[nodiscard]] bool is_pushed() const {
    return (flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR) != 0;
  }

  /// By rising binding number.
  std::vector<SetBinding> bindings;
  VkDescriptorSetLayoutCreateFlags flags;
  /// Inline blocks are not counted as descriptors.
  std::uint32_t descriptor_count = 0;
  std::uint32_t inline_count = 0;
  std::uint32_t inline_bytes = 0;
  bool has_host_objects = false;
  /// Whether the last binding's count is to be given when a set is allocated.
  bool has_variable_count = false;
};

}  // namespace ferry::vk
