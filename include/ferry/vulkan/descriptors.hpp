// Descriptor sets of the host's own layouts, from pools that ferry sizes, grows and recycles.
#pragma once

#include <ferry/error.hpp>

#include <vulkan/vulkan_core.h>

#include <memory>

namespace ferry {
class ResourceStore;
struct LastingGroup;
}  // namespace ferry

namespace ferry::vk {

class DescriptorSetLayout;

/// A descriptor set that lasts until it is dropped, and is yours to write. A shared handle.
///
/// When the last copy goes, the set is recycled, but not before the newest frame begun has
/// finished. It must be dropped before the VkDevice is destroyed.
class LastingSet {
 public:
  /// Write and bind it only while a copy of this lives, and never free it.
  [[nodiscard]] VkDescriptorSet handle() const;

 private:
  friend class SetLayout;
  explicit LastingSet(std::shared_ptr<const LastingGroup> set) : set_(std::move(set)) {}

  std::shared_ptr<const LastingGroup> set_;
};

/// One of the host's descriptor set layouts, as ferry knows it. Made by Context::adopt_layout().
/// Stream::allocate_set() gives sets of it that last one frame. A shared handle, safe on any
/// thread.
class SetLayout {
 public:
  /// The layout that was adopted, which is still yours.
  [[nodiscard]] VkDescriptorSetLayout handle() const;

  /// A set that may have been used before, so write all of it.
  /// Fails with over_budget or driver_failure, and with unsupported for a push descriptor layout.
  [[nodiscard]] Result<LastingSet> allocate() const;

 private:
  friend class Context;
  friend class VulkanFamily;
  friend class Stream;
  SetLayout(std::shared_ptr<const DescriptorSetLayout> layout, std::shared_ptr<ResourceStore> store)
      : layout_(std::move(layout)), store_(std::move(store)) {}

  std::shared_ptr<const DescriptorSetLayout> layout_;
  std::shared_ptr<ResourceStore> store_;
};

}  // namespace ferry::vk
