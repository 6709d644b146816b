// Materials as rows of a storage buffer, so that draws of different materials can merge.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "resources/resource_store.hpp"

namespace ferry {

/// Room on the GPU for a number of materials: a buffer of rows, and an array with each row's
/// textures in turn. Rows that no unfinished frame reads may be written while it is bound.
class MaterialBuffer {
 public:
  /// It is the `size_class`th size, each of which is twice the last up to the table's most rows.
  MaterialBuffer(DeviceMemory& memory, const Page& page, std::uint32_t stride,
                 std::uint32_t size_class)
      : page_(memory, page), memory_(memory), stride_(stride), size_class_(size_class) {}

  [[nodiscard]] std::uint32_t size_class() const { return size_class_; }
  [[nodiscard]] std::uint32_t capacity() const { return page_.page.size / stride_; }
  [[nodiscard]] Placement rows() const { return {&page_.page, 0, page_.page.size}; }
  /// It is 0 in a table without textures.
  [[nodiscard]] Handle textures() const { return textures_ ? textures_->handle() : 0; }

  /// `bytes` may be those of several rows, if there are no `textures`. The GPU sees them from the
  /// end of the next recorder on.
  Result<void> write(std::uint32_t row, std::span<const std::byte> bytes,
                     std::span<const Descriptor> textures);

 private:
  friend class MaterialTable;

  LastingPage page_;
  DeviceMemory& memory_;
  std::unique_ptr<BindlessArray> textures_;
  std::uint32_t stride_;
  std::uint32_t size_class_;
};

/// The rows that a material table has in use. They own it, so its memory goes with the last of
/// them.
struct MaterialRows {
  /// Each size doubles the last, so there are no more.
  static constexpr std::uint32_t most_size_classes = 32;

  /// For MaterialIndex::key. It is an address within this object, and so no other table's in any
  /// context.
  [[nodiscard]] std::uint64_t key_of(std::uint32_t size_class) const {
    static_assert(sizeof(MaterialRows) > most_size_classes);
    return reinterpret_cast<std::uintptr_t>(this) + size_class;
  }

  /// The newest buffer, which has all rows. A recorder reads this without a lock: one that it
  /// replaces waits in the deletion queue.
  std::atomic<const MaterialBuffer*> current = nullptr;
  std::shared_ptr<MaterialBuffer> buffer;
  DeletionQueue::Time buffer_born = 0;
  /// The rows that were ever used, since mapped memory is too slow to read.
  std::vector<std::byte> bytes;

  /// No other lock is taken under this one.
  std::mutex free_mutex;
  std::vector<std::uint32_t> free;
};

/// One row, which keeps its index and never changes. It is free again as soon as it is destroyed.
struct MaterialRow {
  MaterialRow(std::shared_ptr<MaterialRows> of, std::uint32_t at)
      : rows(std::move(of)), index(at), size_class(rows->buffer->size_class()) {}
  MaterialRow(const MaterialRow&) = delete;
  MaterialRow& operator=(const MaterialRow&) = delete;
  ~MaterialRow();

  const std::shared_ptr<MaterialRows> rows;
  const std::uint32_t index;
  /// Of the first buffer that has it.
  const std::uint32_t size_class;
};

/// The rows of one layout's materials. It grows by copying all into a buffer of twice the size, so
/// that any two materials can share a draw call. Safe on any thread.
class MaterialTable {
 public:
  /// `most_rows` is what one storage descriptor and one bindless array can hold.
  MaterialTable(Backend& backend, const FamilyLayout& layout, const MaterialTableLayout& shape,
                std::uint32_t most_rows)
      : backend_(backend), layout_(layout), shape_(shape), most_rows_(most_rows) {}

  [[nodiscard]] std::uint32_t most_rows() const { return most_rows_; }
  [[nodiscard]] std::uint32_t capacity_of(std::uint32_t size_class) const;
  /// `bytes` are a whole stride, in which it fills in the textures' elements. The result is null if
  /// the table has its most rows.
  Result<std::shared_ptr<const MaterialRow>> add(std::span<std::byte> bytes,
                                                 std::span<const Descriptor> textures,
                                                 ResourceStore& store);

 private:
  Result<void> grow(MaterialRows& rows, ResourceStore& store) const;
  Result<std::unique_ptr<MaterialBuffer>> create_buffer(std::uint32_t size_class,
                                                        PageAllocator& pages) const;

  Backend& backend_;
  const FamilyLayout& layout_;
  const MaterialTableLayout& shape_;
  std::uint32_t most_rows_;
  /// Is taken before the runtime's and the store's.
  std::mutex mutex_;
  std::weak_ptr<MaterialRows> rows_;
};

}  // namespace ferry
