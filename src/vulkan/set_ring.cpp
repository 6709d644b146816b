#include "vulkan/set_ring.hpp"

#include <algorithm>

namespace ferry::vk {
namespace {

bool has_sampler(const SetBinding& binding) {
  return binding.layout.descriptorType == VK_DESCRIPTOR_TYPE_SAMPLER ||
         binding.layout.descriptorType == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

}  // namespace

Result<VkDescriptorSet> SetRing::write(std::span<const Descriptor> descriptors) {
  if (next_ == sets_.size()) {
    if (auto allocated = pools_.allocate(sets_); !allocated) return allocated.error();
  }
  VkDescriptorSet set = sets_[next_];

  writes_.clear();
  for (const SetBinding& binding : shape_.bindings) {
    for (std::uint32_t element = 0; element < binding.layout.descriptorCount; ++element) {
      const Descriptor& descriptor = descriptors[binding.first_descriptor + element];
      if (!descriptor.given && !(device_.placeholder && has_sampler(binding))) continue;
      writes_.push_back(
          {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
           .dstSet = set,
           .dstBinding = binding.layout.binding,
           .dstArrayElement = element,
           .descriptorCount = 1,
           .descriptorType = binding.layout.descriptorType,
           .pImageInfo = descriptor.given ? &descriptor.image : &device_.placeholder->descriptor(),
           .pBufferInfo = &descriptor.buffer,
           .pTexelBufferView = &descriptor.texels});
    }
  }
  device_.vkUpdateDescriptorSets(device_.handle, static_cast<std::uint32_t>(writes_.size()),
                                 writes_.data(), 0, nullptr);

  if (!shape_.has_host_objects) {
    const std::size_t first = next_ * descriptors.size();
    contents_.resize(std::max(contents_.size(), first + descriptors.size()));
    std::ranges::transform(descriptors, &contents_[first], content_of);
  }
  ++next_;
  return set;
}

void SetRing::rewind(Tick now, Tick cutoff) {
  if (!pools_.is_oversized_for(next_)) last_well_used_ = now;
  next_ = 0;
  if (last_well_used_ < cutoff) {
    pools_.clear();
    sets_ = std::vector<VkDescriptorSet>();
    contents_ = std::vector<Content>();
  } else if (shape_.has_host_objects) {
    pools_.reset();
    sets_.clear();
  }
}

}  // namespace ferry::vk
