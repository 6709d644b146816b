#include "vulkan/binding/set_writer.hpp"

#include <algorithm>

#include "vulkan/binding/host_object.hpp"

namespace ferry::vk {
namespace {

/// Whether the layout's template writes all that must be written, and nothing that was not given.
bool suits_template(const DescriptorSetLayout& layout, const GroupContents& contents) {
  if (!layout.shape().has_host_objects && !layout.device().placeholder) return true;
  return std::ranges::all_of(layout.shape().bindings, [&](const SetBinding& binding) {
    if (binding.filler == Filler::nobody)
      return !(layout.device().placeholder && binding.has_sampler());
    return binding.filler == Filler::ferry ||
           std::ranges::all_of(
               contents.descriptors().subspan(binding.first, binding.layout.descriptorCount),
               &Descriptor::is_given);
  });
}

}  // namespace

void SetWriter::write(const DescriptorSetLayout& layout, VkDescriptorSet set,
                      const GroupContents& contents) {
  const Device& device = layout.device();
  if (suits_template(layout, contents)) {
    return device.vkUpdateDescriptorSetWithTemplate(device.handle, set, layout.update_template(),
                                                    contents.bytes());
  }
  const auto given = writes(layout, set, contents);
  device.vkUpdateDescriptorSets(device.handle, static_cast<std::uint32_t>(given.size()),
                                given.data(), 0, nullptr);
}

std::span<const VkWriteDescriptorSet> SetWriter::writes(const DescriptorSetLayout& layout,
                                                        VkDescriptorSet set,
                                                        const GroupContents& contents) {
  const SetShape& shape = layout.shape();
  writes_.clear();
  inline_writes_.clear();
  inline_writes_.reserve(shape.inline_count);  // The writes point into it.
  if (images_.size() < shape.descriptor_count) {
    images_.resize(shape.descriptor_count);
    buffers_.resize(images_.size());
    texels_.resize(images_.size());
  }
  for (const SetBinding& binding : shape.bindings) {
    VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                               .dstSet = set,
                               .dstBinding = binding.layout.binding,
                               .descriptorCount = 1,
                               .descriptorType = binding.layout.descriptorType};
    if (write.descriptorType == VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR) {
      add_structures(write, binding, contents);
      continue;
    }
    if (!binding.is_inline()) {
      add_runs(write, binding, contents, layout.device());
      continue;
    }
    inline_writes_.push_back(
        {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK,
         .dataSize = binding.layout.descriptorCount,
         .pData = contents.bytes() + shape.descriptor_count * sizeof(Descriptor) + binding.first});
    write.pNext = &inline_writes_.back();
    write.descriptorCount = binding.layout.descriptorCount;
    writes_.push_back(write);
  }
  return writes_;
}

// Each run of elements is one write. That is fewer writes, and lavapipe 22 misplaces a pushed one
// that starts past element 0.
void SetWriter::add_runs(VkWriteDescriptorSet write, const SetBinding& binding,
                         const GroupContents& contents, const Device& device) {
  const bool takes_placeholder = device.placeholder && binding.has_sampler();
  bool in_run = false;
  for (; write.dstArrayElement < binding.layout.descriptorCount; ++write.dstArrayElement) {
    const std::uint32_t index = binding.first + write.dstArrayElement;
    const Descriptor& descriptor = contents.descriptors()[index];
    const bool continues = std::exchange(in_run, descriptor.is_given() || takes_placeholder);
    if (!in_run) continue;
    // The descriptor's type says which of the three the driver reads.
    images_[index] =
        descriptor.is_given() ? image_of(descriptor) : device.placeholder->descriptor();
    write.pImageInfo = &images_[index];
    write.pBufferInfo = &(buffers_[index] = range_of(descriptor));
    write.pTexelBufferView = &(texels_[index] = handle_as<VkBufferView>(descriptor.words[0]));
    if (continues) {
      ++writes_.back().descriptorCount;
    } else {
      writes_.push_back(write);
    }
  }
}

void SetWriter::add_structures(VkWriteDescriptorSet write, const SetBinding& binding,
                               const GroupContents& contents) {
  // Only the set's first such binding can grow these, so no write points into them yet.
  structures_.resize(images_.size());
  structure_writes_.resize(images_.size());
  for (; write.dstArrayElement < binding.layout.descriptorCount; ++write.dstArrayElement) {
    const std::uint32_t index = binding.first + write.dstArrayElement;
    const Descriptor& descriptor = contents.descriptors()[index];
    if (!descriptor.is_given()) continue;
    structures_[index] = handle_as<VkAccelerationStructureKHR>(descriptor.words[0]);
    structure_writes_[index] = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR,
        .accelerationStructureCount = 1,
        .pAccelerationStructures = &structures_[index]};
    write.pNext = &structure_writes_[index];
    writes_.push_back(write);
  }
}

}  // namespace ferry::vk
