#pragma once

#include <memory>
#include <span>
#include <vector>

#include "vulkan/descriptor.hpp"
#include "vulkan/layout.hpp"
#include "vulkan/supply.hpp"

namespace ferry::vk {

/// What each row of a family's material table holds.
struct MaterialFormat {
  std::uint32_t stride = 0;
  /// Descriptors in the array for each row, and the array's set; 0 and null if there is none.
  std::uint32_t textures = 0;
  std::shared_ptr<const Layout> array;
  /// What one storage descriptor and one array can hold.
  std::uint32_t most_rows = 0;

  /// Of the shelf that follows `shelves` others.
  [[nodiscard]] std::uint32_t capacity_after(std::size_t shelves) const;
};

/// Room on the GPU for a number of materials: a buffer of rows, and a set with their textures.
/// Rows that no unfinished frame reads may be written while it is bound.
class MaterialShelf {
 public:
  /// The heap of `supply` must outlive it.
  static Result<std::shared_ptr<MaterialShelf>> create(const MaterialFormat& format,
                                                       std::uint32_t capacity, Supply& supply);
  MaterialShelf(MaterialFormat format, std::uint32_t capacity, Heap& heap)
      : format_(std::move(format)), capacity_(capacity), heap_(heap) {}
  MaterialShelf(const MaterialShelf&) = delete;
  MaterialShelf& operator=(const MaterialShelf&) = delete;
  ~MaterialShelf();

  [[nodiscard]] std::uint32_t capacity() const { return capacity_; }
  [[nodiscard]] const Page& page() const { return *page_; }
  /// Null without an array.
  [[nodiscard]] VkDescriptorSet set() const { return set_; }

  /// Textures that are not given stay as they were, and must not be read.
  void write(std::uint32_t row, std::span<const std::byte> bytes,
             std::span<const Descriptor> textures);
  /// Takes over the rows of a smaller one, whose bytes are `bytes`.
  void copy(const MaterialShelf& smaller, std::span<const std::byte> bytes);
  /// Makes what was written visible to the GPU.
  Result<void> publish();

 private:
  Result<void> allocate_set(Supply& supply);
  void write_bytes(std::uint32_t offset, std::span<const std::byte> bytes);
  [[nodiscard]] const VkDescriptorSetLayoutBinding& binding() const {
    return format_.array->shape().bindings.front().layout;
  }

  MaterialFormat format_;
  std::uint32_t capacity_;
  Heap& heap_;
  const Page* page_ = nullptr;
  DescriptorPool pool_;
  VkDescriptorSet set_ = VK_NULL_HANDLE;
  /// The bytes written since publish().
  std::uint32_t written_begin_ = UINT32_MAX;
  std::uint32_t written_end_ = 0;
  std::vector<VkDescriptorImageInfo> images_;
  std::vector<VkWriteDescriptorSet> writes_;
};

}  // namespace ferry::vk
