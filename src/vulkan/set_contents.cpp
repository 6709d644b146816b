#include "vulkan/set_contents.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>

namespace ferry::vk {
namespace {

std::size_t offset_in_descriptor(VkDescriptorType type) {
  switch (type) {
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC:
      return offsetof(Descriptor, buffer);
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
      return offsetof(Descriptor, texels);
    default:
      return offsetof(Descriptor, image);
  }
}

bool takes_placeholder(const Layout& layout, const SetBinding& binding) {
  return layout.device().placeholder && binding.has_sampler();
}

}  // namespace

SetContents::SetContents(const Layout& layout)
    : layout_(layout),
      storage_(layout.shape().descriptor_count +
               (layout.shape().inline_bytes + sizeof(Descriptor) - 1) / sizeof(Descriptor)),
      dynamic_offsets_(layout.shape().dynamic_count) {
  clear();
}

std::vector<VkDescriptorUpdateTemplateEntry> SetContents::template_entries(const Layout& layout) {
  const SetShape& shape = layout.shape();
  std::vector<VkDescriptorUpdateTemplateEntry> entries;
  for (const SetBinding& binding : shape.bindings) {
    if (binding.filler == Filler::nobody && !takes_placeholder(layout, binding)) continue;
    const VkDescriptorType type = binding.layout.descriptorType;
    // An inline block's count is its bytes, and its stride is ignored.
    const std::size_t offset =
        binding.is_inline() ? shape.descriptor_count * sizeof(Descriptor) + binding.first
                            : binding.first * sizeof(Descriptor) + offset_in_descriptor(type);
    entries.push_back({binding.layout.binding, 0, binding.layout.descriptorCount, type, offset,
                       sizeof(Descriptor)});
  }
  return entries;
}

Descriptor SetContents::unwritten() const {
  const auto& placeholder = layout_.device().placeholder;
  return placeholder ? Descriptor{.image = placeholder->descriptor()} : Descriptor{};
}

void SetContents::clear() {
  std::fill_n(storage_.begin(), layout_.shape().descriptor_count, unwritten());
  std::fill_n(inline_bytes(), layout_.shape().inline_bytes, std::byte{0});
}

bool SetContents::put(std::uint32_t index, const Descriptor& object) {
  Descriptor& held = storage_[index];
  if (object.given ? same_handles(held, object) : !held.given) return false;
  held = object.given ? object : unwritten();
  return true;
}

bool SetContents::put_inline(const Location& location, std::span<const std::byte> bytes) {
  if (std::memcmp(inline_bytes() + location.first, bytes.data(), bytes.size()) == 0) return false;
  overwrite_inline(location, bytes);
  return true;
}

bool SetContents::is_complete() const {
  return std::ranges::all_of(layout_.shape().bindings, [&](const SetBinding& binding) {
    return binding.is_inline() || binding.filler == Filler::nobody ||
           std::ranges::all_of(descriptors().subspan(binding.first, binding.layout.descriptorCount),
                               &Descriptor::given);
  });
}

void SetContents::write(VkDescriptorSet set) {
  if (is_complete()) return write_complete(set);
  const Device& device = layout_.device();
  const auto given = writes(set);
  device.vkUpdateDescriptorSets(device.handle, static_cast<std::uint32_t>(given.size()),
                                given.data(), 0, nullptr);
}

std::span<const VkWriteDescriptorSet> SetContents::writes(VkDescriptorSet set) {
  writes_.clear();
  inline_writes_.clear();
  inline_writes_.reserve(layout_.shape().inline_count);  // so that none moves
  images_.resize(layout_.shape().descriptor_count);
  buffers_.resize(images_.size());
  texels_.resize(images_.size());
  for (const SetBinding& binding : layout_.shape().bindings) {
    VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                               .dstSet = set,
                               .dstBinding = binding.layout.binding,
                               .descriptorCount = 1,
                               .descriptorType = binding.layout.descriptorType};
    if (binding.is_inline()) {
      inline_writes_.push_back(
          {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK,
           .dataSize = binding.layout.descriptorCount,
           .pData = inline_bytes() + binding.first});
      write.pNext = &inline_writes_.back();
      write.descriptorCount = binding.layout.descriptorCount;
      writes_.push_back(write);
      continue;
    }
    add_runs(write, binding);
  }
  return writes_;
}

// One write for each run of elements. That is fewer writes, and lavapipe 22 misplaces a pushed one
// that starts past element 0.
void SetContents::add_runs(VkWriteDescriptorSet write, const SetBinding& binding) {
  bool in_run = false;
  for (; write.dstArrayElement < binding.layout.descriptorCount; ++write.dstArrayElement) {
    const std::uint32_t index = binding.first + write.dstArrayElement;
    const Descriptor& descriptor = storage_[index];
    const bool continues = in_run;
    in_run = descriptor.given || takes_placeholder(layout_, binding);
    if (!in_run) continue;
    write.pImageInfo = &(images_[index] = descriptor.image);
    write.pBufferInfo = &(buffers_[index] = descriptor.buffer);
    write.pTexelBufferView = &(texels_[index] = descriptor.texels);
    if (continues) {
      ++writes_.back().descriptorCount;
    } else {
      writes_.push_back(write);
    }
  }
}

}  // namespace ferry::vk
