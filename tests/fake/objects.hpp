// The Vulkan objects that the driver knows.
#pragma once

#include <optional>

#include "fake/registry.hpp"

namespace ferry::test::fake {

struct Memory : Object {
  static constexpr std::string_view kind_name = "device memory";

  std::uint32_t type = 0;
  bool coherent = true;
  /// What the host maps, and what the GPU sees instead if that is not coherent.
  Bytes host;
  Bytes flushed;
  /// Empty until it is mapped.
  VkDeviceSize mapped_begin = 0;
  VkDeviceSize mapped_end = 0;
};

struct Buffer : Object {
  static constexpr std::string_view kind_name = "buffer";

  VkDeviceSize size = 0;
  VkBufferUsageFlags usage = 0;
  std::shared_ptr<Memory> memory;
  VkDeviceSize memory_offset = 0;

  /// A violation unless it has memory and was created for `use`.
  void require_usable_as(VkBufferUsageFlags use) const {
    require(memory != nullptr, "buffer {} has no memory", id);
    require((usage & use) != 0, "buffer {} lacks the usage {:#x}", id, use);
  }
};

struct ImageView : Object {
  static constexpr std::string_view kind_name = "image view";
};

struct Sampler : Object {
  static constexpr std::string_view kind_name = "sampler";
};

struct BufferView : Object {
  static constexpr std::string_view kind_name = "buffer view";
};

struct Binding {
  VkDescriptorType type;
  std::uint32_t count;
  VkShaderStageFlags stages;

  [[nodiscard]] bool is_dynamic() const {
    return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC ||
           type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
  }
  friend bool operator==(const Binding&, const Binding&) = default;
};

struct SetLayout : Object {
  static constexpr std::string_view kind_name = "descriptor set layout";

  std::map<std::uint32_t, Binding> bindings;
};

struct PushRange {
  VkShaderStageFlags stages;
  std::uint32_t begin;
  std::uint32_t end;

  friend bool operator==(const PushRange&, const PushRange&) = default;
};

struct PipelineLayout : Object {
  static constexpr std::string_view kind_name = "pipeline layout";

  std::vector<std::shared_ptr<SetLayout>> sets;
  std::vector<PushRange> push_ranges;

  /// Whether both have the same push ranges, and identically defined sets 0 to `set`.
  [[nodiscard]] bool is_compatible(const PipelineLayout& other, std::uint32_t set) const;
};

struct Pipeline : Object {
  static constexpr std::string_view kind_name = "pipeline";

  std::shared_ptr<PipelineLayout> layout;
  /// Those that its shaders use.
  std::vector<Resource> resources;
};

/// Unwritten while it refers to nothing.
struct Descriptor {
  std::shared_ptr<Buffer> buffer;
  VkDeviceSize offset = 0;
  VkDeviceSize range = 0;
  std::shared_ptr<Object> view;
  std::shared_ptr<Object> sampler;
  VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
};

struct DescriptorSet : Object {
  static constexpr std::string_view kind_name = "descriptor set";

  std::shared_ptr<SetLayout> layout;
  /// By binding, then by array element.
  std::map<std::uint32_t, std::vector<Descriptor>> descriptors;
};

struct DescriptorPool : Object {
  static constexpr std::string_view kind_name = "descriptor pool";

  std::uint32_t max_sets = 0;
  std::map<VkDescriptorType, std::uint64_t> capacity;
  std::map<VkDescriptorType, std::uint64_t> used;
  std::vector<std::shared_ptr<DescriptorSet>> sets;
};

/// What the device allows of a uniform or of a storage buffer descriptor.
struct BufferRules {
  VkBufferUsageFlags usage;
  VkDeviceSize alignment;
  VkDeviceSize max_range;
};

/// Nothing if `type` is not that of a uniform or storage buffer.
std::optional<BufferRules> buffer_rules(const VkPhysicalDeviceLimits& limits,
                                        VkDescriptorType type);

}  // namespace ferry::test::fake
