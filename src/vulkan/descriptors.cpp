#include <ferry/vulkan/descriptors.hpp>

#include "vulkan/lasting_store.hpp"

namespace ferry::vk {

VkDescriptorSet LastingSet::handle() const { return set_->handle; }

VkDescriptorSetLayout SetLayout::handle() const { return layout_->handle(); }

Result<LastingSet> SetLayout::allocate() const {
  auto set = store_->set(layout_);
  if (!set) return set.error();
  (*set)->last_use.raise(LastUse::every_frame);
  return LastingSet(*std::move(set));
}

}  // namespace ferry::vk
