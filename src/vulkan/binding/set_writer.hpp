#pragma once

#include <span>
#include <vector>

#include "resources/descriptor.hpp"
#include "vulkan/binding/set_layout.hpp"

namespace ferry::vk {

/// Writes contents into descriptor sets of ferry's own layouts. It keeps its arrays from call to
/// call.
class SetWriter {
 public:
  /// Writes what is given: through the layout's template, unless something is missing.
  void write(const DescriptorSetLayout& layout, VkDescriptorSet set, const GroupContents& contents);

  /// What is given, as writes that are valid until the next call.
  std::span<const VkWriteDescriptorSet> writes(const DescriptorSetLayout& layout,
                                               VkDescriptorSet set, const GroupContents& contents);

 private:
  void add_runs(VkWriteDescriptorSet write, const SetBinding& binding,
                const GroupContents& contents, const Device& device);
  void add_structures(VkWriteDescriptorSet write, const SetBinding& binding,
                      const GroupContents& contents);

  std::vector<VkWriteDescriptorSet> writes_;
  std::vector<VkWriteDescriptorSetInlineUniformBlock> inline_writes_;
  /// A write of several descriptors needs each kind in an array of its own.
  std::vector<VkDescriptorImageInfo> images_;
  std::vector<VkDescriptorBufferInfo> buffers_;
  std::vector<VkBufferView> texels_;
  std::vector<VkAccelerationStructureKHR> structures_;
  std::vector<VkWriteDescriptorSetAccelerationStructureKHR> structure_writes_;
};

}  // namespace ferry::vk
