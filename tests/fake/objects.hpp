// The Vulkan objects that the driver knows.
#pragma once

#include <optional>
#include <set>

#include "fake/registry.hpp"

namespace ferry::test::fake {

inline constexpr VkDescriptorType inline_block = VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
/// Fills what Vulkan leaves undefined.
inline constexpr std::byte poison{0xCD};

struct Memory : Object {
  static constexpr std::string_view kind_name = "device memory";
  static constexpr VkObjectType object_type = VK_OBJECT_TYPE_DEVICE_MEMORY;

  std::uint32_t type_index = 0;
  bool coherent = true;
  /// What the host maps. If that is not coherent: also how it was when it was last flushed, and
  /// what the GPU sees instead.
  Bytes host;
  Bytes flushed;
  Bytes device;
  /// Empty until it is mapped.
  VkDeviceSize mapped_begin = 0;
  VkDeviceSize mapped_end = 0;
};

struct Buffer : Object {
  static constexpr std::string_view kind_name = "buffer";
  static constexpr VkObjectType object_type = VK_OBJECT_TYPE_BUFFER;

  VkDeviceSize size = 0;
  VkBufferUsageFlags usage = 0;
  std::shared_ptr<Memory> memory;
  VkDeviceSize memory_offset = 0;
  /// Those that may use it. An exclusive buffer has none, until the first one uses it.
  std::set<std::uint32_t> queue_families;

  /// A violation unless it has memory and was created for `use`.
  void require_usable_as(VkBufferUsageFlags use) const {
    require(memory != nullptr, "buffer {} has no memory", id);
    require((usage & use) != 0, "buffer {} lacks the usage {:#x}", id, use);
  }
};

struct Image : Object {
  static constexpr std::string_view kind_name = "image";
  static constexpr VkObjectType object_type = VK_OBJECT_TYPE_IMAGE;

  std::shared_ptr<Memory> memory;
};

struct ImageView : Object {
  static constexpr std::string_view kind_name = "image view";
  static constexpr VkObjectType object_type = VK_OBJECT_TYPE_IMAGE_VIEW;
};

struct Sampler : Object {
  static constexpr std::string_view kind_name = "sampler";
  static constexpr VkObjectType object_type = VK_OBJECT_TYPE_SAMPLER;
};

struct BufferView : Object {
  static constexpr std::string_view kind_name = "buffer view";
  static constexpr VkObjectType object_type = VK_OBJECT_TYPE_BUFFER_VIEW;
};

struct Binding {
  VkDescriptorType type;
  /// Bytes, for an inline block.
  std::uint32_t count;
  VkShaderStageFlags stages;
  bool variable_count = false;
  /// Whether descriptors that no pending submit reads may be missing, or be written at any time.
  bool bindless = false;

  [[nodiscard]] bool is_dynamic() const {
    return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC ||
           type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
  }
  friend bool operator==(const Binding&, const Binding&) = default;
};

struct SetLayout : Object {
  static constexpr std::string_view kind_name = "descriptor set layout";
  static constexpr VkObjectType object_type = VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT;

  VkDescriptorSetLayoutCreateFlags flags = 0;
  std::map<std::uint32_t, Binding> bindings;

  [[nodiscard]] bool is_pushed() const {
    return (flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR) != 0;
  }
  [[nodiscard]] bool is_defined_as(const SetLayout& other) const {
    return flags == other.flags && bindings == other.bindings;
  }
};

struct PushRange {
  VkShaderStageFlags stages;
  std::uint32_t begin;
  std::uint32_t end;

  friend bool operator==(const PushRange&, const PushRange&) = default;
};

struct PipelineLayout : Object {
  static constexpr std::string_view kind_name = "pipeline layout";
  static constexpr VkObjectType object_type = VK_OBJECT_TYPE_PIPELINE_LAYOUT;

  std::vector<std::shared_ptr<SetLayout>> sets;
  std::vector<PushRange> push_ranges;

  /// Whether both have the same push ranges, and identically defined sets 0 to `set`.
  [[nodiscard]] bool is_compatible(const PipelineLayout& other, std::uint32_t set) const;
};

struct Pipeline : Object {
  static constexpr std::string_view kind_name = "pipeline";
  static constexpr VkObjectType object_type = VK_OBJECT_TYPE_PIPELINE;

  VkPipelineBindPoint point = VK_PIPELINE_BIND_POINT_GRAPHICS;
  bool has_fixed_state = false;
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
  /// In a bindless array: what the submits that read it use.
  std::shared_ptr<Object> reads = {};
};

struct DescriptorSet : Object {
  static constexpr std::string_view kind_name = "descriptor set";
  static constexpr VkObjectType object_type = VK_OBJECT_TYPE_DESCRIPTOR_SET;

  std::shared_ptr<SetLayout> layout;
  /// By binding, then by array element.
  std::map<std::uint32_t, std::vector<Descriptor>> descriptors;
  std::map<std::uint32_t, Bytes> inline_blocks;

  /// Makes it an unwritten set of that layout.
  void clear(std::shared_ptr<SetLayout> to, std::uint32_t variable_count = 0);
};

struct UpdateTemplate : Object {
  static constexpr std::string_view kind_name = "descriptor update template";
  static constexpr VkObjectType object_type = VK_OBJECT_TYPE_DESCRIPTOR_UPDATE_TEMPLATE;

  std::shared_ptr<SetLayout> layout;
  std::vector<VkDescriptorUpdateTemplateEntry> entries;
};

struct PoolCounts {
  std::uint64_t sets = 0;
  std::uint64_t inline_bindings = 0;
  std::map<VkDescriptorType, std::uint64_t> descriptors;
};

struct DescriptorPool : Object {
  static constexpr std::string_view kind_name = "descriptor pool";
  static constexpr VkObjectType object_type = VK_OBJECT_TYPE_DESCRIPTOR_POOL;

  VkDescriptorPoolCreateFlags flags = 0;
  PoolCounts capacity;
  PoolCounts used;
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
