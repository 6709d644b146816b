#include "vulkan/set_ring.hpp"

#include <algorithm>

namespace ferry::vk {

Result<VkDescriptorSet> SetRing::take() {
  if (next_ == sets_.size()) {
    if (auto allocated = pools_.allocate(sets_); !allocated) return allocated.error();
  }
  return sets_[next_++];
}

Result<VkDescriptorSet> SetRing::write(SetContents& contents) {
  const std::span<const Descriptor> descriptors = contents.descriptors();
  const std::size_t first = next_ * descriptors.size();
  auto set = take();
  if (!set) return set;
  contents.write(*set);
  if (remembers_contents_) {
    contents_.resize(std::max(contents_.size(), first + descriptors.size()));
    std::ranges::transform(descriptors, &contents_[first], content_of);
  }
  return set;
}

void SetRing::rewind(Tick now, Tick cutoff) {
  if (!pools_.is_oversized_for(next_)) last_well_used_ = now;
  next_ = 0;
  if (last_well_used_ < cutoff) {
    pools_.clear();
    sets_ = std::vector<VkDescriptorSet>();
    contents_ = std::vector<Content>();
  } else if (!keeps_sets_) {
    pools_.reset();
    sets_.clear();
  }
}

}  // namespace ferry::vk
