#include "vulkan/material_table.hpp"

#include <algorithm>

namespace ferry::vk {

/// Owned by the rows, retired ones too.
struct MaterialTable::Stock : MaterialRows {
  std::shared_ptr<MaterialShelf> shelf;
  /// How many shelves there have been.
  std::uint32_t generation = 0;
  /// The rows that were ever used, since mapped memory is too slow to read.
  std::vector<std::byte> bytes;
};

Result<std::shared_ptr<const MaterialRow>> MaterialTable::add(std::span<const std::byte> bytes,
                                                              std::span<const Descriptor> textures,
                                                              LastingStore& store) {
  const std::lock_guard lock(mutex_);
  auto stock = stock_.lock();
  if (!stock) stock_ = stock = std::make_shared<Stock>();
  std::optional<std::uint32_t> index = stock->take_free();
  if (!index) {
    index = static_cast<std::uint32_t>(stock->bytes.size() / format_.stride);
    if (*index == format_.most_rows) return std::shared_ptr<const MaterialRow>();
    if (!stock->shelf || *index == stock->shelf->capacity()) {
      if (auto grown = grow(*stock, store); !grown) return grown.error();
    }
    stock->bytes.resize(stock->bytes.size() + format_.stride);
  }
  auto row = store.row(stock, *index, stock->generation);
  std::ranges::copy(bytes, &stock->bytes[std::size_t{*index} * format_.stride]);
  stock->shelf->write(*index, bytes, textures);
  if (auto published = stock->shelf->publish(); !published) return published.error();
  return row;
}

Result<void> MaterialTable::grow(Stock& stock, LastingStore& store) const {
  Supply supply = store.supply("material table");
  auto larger = MaterialShelf::create(format_, format_.capacity_after(stock.generation), supply);
  if (!larger) return larger.error();
  if (stock.shelf) (*larger)->copy(*stock.shelf, stock.bytes);
  if (auto published = (*larger)->publish(); !published) return published;
  stock.shelf = *std::move(larger);
  ++stock.generation;
  return {};
}

MaterialTable::View MaterialTable::view() const {
  const std::lock_guard lock(mutex_);
  const auto stock = stock_.lock();
  return {stock->shelf, stock->generation, stock};
}

}  // namespace ferry::vk
