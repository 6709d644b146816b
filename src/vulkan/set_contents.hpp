#pragma once

#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include "memory/page.hpp"
#include "vulkan/descriptor.hpp"
#include "vulkan/layout.hpp"

namespace ferry::vk {

/// What a descriptor set of one of ferry's layouts is to hold, as the layout's template reads it:
/// the descriptors, and then the inline bytes.
class SetContents {
 public:
  explicit SetContents(const Layout& layout);

  static std::vector<VkDescriptorUpdateTemplateEntry> template_entries(const Layout& layout);

  /// Takes back all that was given.
  void clear();

  [[nodiscard]] std::span<const Descriptor> descriptors() const {
    return std::span(storage_).first(layout_.shape().descriptor_count);
  }
  [[nodiscard]] Descriptor& operator[](std::uint32_t index) { return storage_[index]; }
  [[nodiscard]] std::span<const std::uint32_t> dynamic_offsets() const { return dynamic_offsets_; }
  [[nodiscard]] std::uint32_t& dynamic_offset(std::uint32_t index) {
    return dynamic_offsets_[index];
  }

  /// These three return whether that takes another descriptor set, not just other offsets.
  /// An `object` that is not given leaves the descriptor unwritten.
  bool put(std::uint32_t index, const Descriptor& object);
  bool put_inline(const Location& location, std::span<const std::byte> bytes);
  bool point(const Location& location, const Placement& place) {
    std::uint32_t base = place.offset;
    if (location.dynamic_offset)
      dynamic_offsets_[*location.dynamic_offset] = std::exchange(base, 0);
    Descriptor& descriptor = storage_[location.first];
    if (descriptor.page == place.page->id && descriptor.buffer.offset == base &&
        descriptor.buffer.range == place.size) {
      return false;
    }
    descriptor = describe(Placement{place.page, base, place.size});
    return true;
  }

  void overwrite_inline(const Location& location, std::span<const std::byte> bytes) {
    std::memcpy(inline_bytes() + location.first, bytes.data(), bytes.size());
  }

  /// Whether every descriptor that a program may read is given.
  [[nodiscard]] bool is_complete() const;

  /// Writes what is given into `set`: through the template, unless something is missing.
  void write(VkDescriptorSet set);
  /// The same, if it is known to be complete.
  void write_complete(VkDescriptorSet set) const {
    const Device& device = layout_.device();
    device.vkUpdateDescriptorSetWithTemplate(device.handle, set, layout_.update_template(),
                                             storage_.data());
  }
  /// What is given, as writes that are valid until the next call.
  std::span<const VkWriteDescriptorSet> writes(VkDescriptorSet set);

 private:
  [[nodiscard]] std::byte* inline_bytes() {
    return reinterpret_cast<std::byte*>(storage_.data() + layout_.shape().descriptor_count);
  }
  [[nodiscard]] Descriptor unwritten() const;
  void add_runs(VkWriteDescriptorSet write, const SetBinding& binding);

  const Layout& layout_;
  std::vector<Descriptor> storage_;
  std::vector<std::uint32_t> dynamic_offsets_;
  std::vector<VkWriteDescriptorSet> writes_;
  std::vector<VkWriteDescriptorSetInlineUniformBlock> inline_writes_;
  /// The parts of the descriptors, each in an array of its own, as a write of several needs them.
  std::vector<VkDescriptorImageInfo> images_;
  std::vector<VkDescriptorBufferInfo> buffers_;
  std::vector<VkBufferView> texels_;
};

}  // namespace ferry::vk
