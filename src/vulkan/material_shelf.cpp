#include "vulkan/material_shelf.hpp"

#include <algorithm>
#include <cstring>

#include "vulkan/bindless_array.hpp"

namespace ferry::vk {

std::uint32_t MaterialFormat::capacity_after(std::size_t shelves) const {
  constexpr std::uint64_t first_capacity = 64;
  return static_cast<std::uint32_t>(
      std::min<std::uint64_t>(first_capacity << std::min<std::size_t>(shelves, 31), most_rows));
}

Result<std::shared_ptr<MaterialShelf>> MaterialShelf::create(const MaterialFormat& format,
                                                             std::uint32_t capacity,
                                                             Supply& supply) {
  auto shelf = std::make_shared<MaterialShelf>(format, capacity, supply.heap());
  const auto page = supply.acquire(capacity * format.stride);
  if (!page) return page.error();
  shelf->page_ = *page;
  if (format.array) {
    if (auto allocated = shelf->allocate_set(supply); !allocated) return allocated.error();
  }
  return shelf;
}

MaterialShelf::~MaterialShelf() {
  if (set_ != VK_NULL_HANDLE) heap_.remove_sets(1);
  if (pool_.handle != VK_NULL_HANDLE) heap_.destroy_pool(pool_);
  if (page_ != nullptr) heap_.destroy_page(*page_);
}

Result<void> MaterialShelf::allocate_set(Supply& supply) {
  const BindlessPoolInfo pool_info(*format_.array, capacity_ * format_.textures);
  const auto pool = supply.acquire(pool_info.create_info(), format_.array->name());
  if (!pool) return pool.error();
  pool_ = *pool;

  if (auto counted = heap_.add_sets(1); !counted) return counted;
  VkDescriptorSet made = VK_NULL_HANDLE;
  if (const VkResult result = format_.array->allocate(pool_.handle, {&made, 1}, pool_info.length());
      result != VK_SUCCESS) {
    heap_.remove_sets(1);
    return heap_.device().refusal("vkAllocateDescriptorSets", result);
  }
  set_ = made;
  return {};
}

void MaterialShelf::write(std::uint32_t row, std::span<const std::byte> bytes,
                          std::span<const Descriptor> textures) {
  write_bytes(row * format_.stride, bytes);

  // Only one binding can vary in length, so a texture or a sampler alone takes a combined
  // descriptor too. The shader reads one half of it; the other is borrowed from the row.
  VkDescriptorImageInfo spare{};
  for (const Descriptor& texture : textures) {
    const auto& [sampler, view, layout] = texture.image;
    if (spare.sampler == VK_NULL_HANDLE) spare.sampler = sampler;
    if (spare.imageView == VK_NULL_HANDLE) spare = {spare.sampler, view, layout};
  }
  images_.resize(textures.size());
  writes_.clear();
  for (std::uint32_t i = 0; i < textures.size(); ++i) {
    VkDescriptorImageInfo& image = images_[i] = textures[i].image;
    if (image.sampler == VK_NULL_HANDLE) image.sampler = spare.sampler;
    if (image.imageView == VK_NULL_HANDLE)
      image = {image.sampler, spare.imageView, spare.imageLayout};
    // The plan sees to it that a program which reads one half is given another.
    const bool lacks_half = image.imageView == VK_NULL_HANDLE ||
                            (image.sampler == VK_NULL_HANDLE &&
                             binding().descriptorType == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER);
    if (!textures[i].given || lacks_half) continue;
    writes_.push_back({.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                       .dstSet = set_,
                       .dstBinding = binding().binding,
                       .dstArrayElement = row * format_.textures + i,
                       .descriptorCount = 1,
                       .descriptorType = binding().descriptorType,
                       .pImageInfo = &image});
  }
  if (writes_.empty()) return;
  const Device& device = heap_.device();
  device.vkUpdateDescriptorSets(device.handle, static_cast<std::uint32_t>(writes_.size()),
                                writes_.data(), 0, nullptr);
}

// Descriptors are copied, not written again: the host may have destroyed the textures of a material
// that it no longer draws, which a copy allows.
void MaterialShelf::copy(const MaterialShelf& smaller, std::span<const std::byte> bytes) {
  write_bytes(0, bytes);
  if (set_ == VK_NULL_HANDLE) return;
  const VkCopyDescriptorSet all{.sType = VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET,
                                .srcSet = smaller.set_,
                                .srcBinding = binding().binding,
                                .dstSet = set_,
                                .dstBinding = binding().binding,
                                .descriptorCount = smaller.capacity_ * format_.textures};
  const Device& device = heap_.device();
  device.vkUpdateDescriptorSets(device.handle, 0, nullptr, 1, &all);
}

void MaterialShelf::write_bytes(std::uint32_t offset, std::span<const std::byte> bytes) {
  std::memcpy(page_->bytes + offset, bytes.data(), bytes.size());
  written_begin_ = std::min(written_begin_, offset);
  written_end_ = std::max(written_end_, offset + static_cast<std::uint32_t>(bytes.size()));
}

Result<void> MaterialShelf::publish() {
  if (written_end_ == 0) return {};
  if (const auto flushed = heap_.flush(*page_, written_begin_, written_end_); !flushed)
    return flushed.error();
  written_begin_ = UINT32_MAX;
  written_end_ = 0;
  return {};
}

}  // namespace ferry::vk
