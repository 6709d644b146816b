#pragma once

#include <memory>
#include <mutex>
#include <span>

#include "vulkan/lasting_store.hpp"
#include "vulkan/material_shelf.hpp"

namespace ferry::vk {

/// The rows of a family's materials. A row keeps its index, and never changes while it lives.
///
/// It grows by copying all into a shelf of twice the size, so that any two materials can share a
/// draw call. Its memory goes with its last row. Safe on any thread.
class MaterialTable {
 public:
  /// The shelf as it was at some moment. It has the rows whose generation is not above its own.
  struct View {
    std::shared_ptr<const MaterialShelf> shelf;
    std::uint32_t generation = 0;
    std::shared_ptr<MaterialRows> rows = {};
  };

  explicit MaterialTable(MaterialFormat format) : format_(std::move(format)) {}

  [[nodiscard]] const MaterialFormat& format() const { return format_; }
  /// Null if the table has its most rows.
  Result<std::shared_ptr<const MaterialRow>> add(std::span<const std::byte> bytes,
                                                 std::span<const Descriptor> textures,
                                                 LastingStore& store);
  /// Requires a row that lives.
  [[nodiscard]] View view() const;

 private:
  struct Stock;
  Result<void> grow(Stock& stock, LastingStore& store) const;

  MaterialFormat format_;
  /// Is taken before the runtime's and the store's.
  mutable std::mutex mutex_;
  std::weak_ptr<Stock> stock_;
};

}  // namespace ferry::vk
