// Per-object data that lasts across frames, in the GPU's own memory.
#pragma once

#include <ferry/error.hpp>
#include <ferry/layout/host_type.hpp>
#include <ferry/memory/row_handle.hpp>

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <memory>
#include <type_traits>

namespace ferry::vk {

class Frame;
class TableState;

/// One row of a table, as an argument of draw(): `batch.draw(mesh, table[handle])`.
/// It does not keep the table alive.
struct TableRow {
  const TableState* table;
  RowHandle handle;
};

constexpr HostType ferry_describe(Tag<TableRow>) {
  return {.kind = HostType::Kind::row, .size = sizeof(TableRow), .name = "table row"};
}

/// What a Table does whatever its type.
///
/// Edits change a copy on the CPU. Recorder::upload() sends the rows that changed, and the GPU sees
/// the table as of the last upload before it in submission order. It is an error to draw a row that
/// changed since, or to read the table as a storage buffer while any row has.
///
/// A shared handle. Any number of threads may draw from a table while none edits or uploads it. It
/// may be dropped while its frames are in flight, and must be before the VkDevice is destroyed.
class AnyTable {
 public:
  /// Frees the row for a later insert(). Until then, a shader that reads it there finds zeros.
  /// Like every call that takes a handle, it fails with stale_handle if the row was erased or is
  /// another table's.
  Result<void> erase(RowHandle handle);
  [[nodiscard]] bool contains(RowHandle handle) const;
  /// Fills the block that was declared with the table's type.
  [[nodiscard]] TableRow operator[](RowHandle handle) const { return {state_.get(), handle}; }

  /// Rows that exist.
  [[nodiscard]] std::uint32_t size() const;
  /// One more than the highest index that a row ever had: the storage array's length().
  [[nodiscard]] std::uint32_t extent() const;
  /// Bytes between rows on the GPU.
  [[nodiscard]] std::uint32_t stride() const;
  /// Whether an upload is due.
  [[nodiscard]] bool pending() const;

  /// The rows on the GPU, for your own commands in `frame`; an upload may move them. They serve as
  /// uniform, storage, vertex, indirect or transfer data. Fails with upload_pending.
  [[nodiscard]] Result<VkDescriptorBufferInfo> buffer(const Frame& frame) const;

 private:
  friend class Commands;
  friend class Context;
  friend class Recorder;
  template <class T>
  friend class Table;

  explicit AnyTable(std::shared_ptr<TableState> state) : state_(std::move(state)) {}

  Result<RowHandle> insert_row(const void* value);
  Result<void> set_row(RowHandle handle, const void* value);
  [[nodiscard]] Result<const void*> row(RowHandle handle) const;

  std::shared_ptr<TableState> state_;
};

/// Rows of T, with handles that stay valid as the table grows. Made by Context::table().
template <class T>
class Table : public AnyTable {
  static_assert(std::is_trivially_copyable_v<T>, "ferry: a table's rows are copied as bytes");

 public:
  /// Fails with limit_exceeded if the table would pass 2 GiB.
  Result<RowHandle> insert(const T& value) { return insert_row(&value); }
  Result<void> set(RowHandle handle, const T& value) { return set_row(handle, &value); }

  /// What the host gave; not what a shader may have written since.
  [[nodiscard]] Result<T> get(RowHandle handle) const {
    const auto bytes = row(handle);
    if (!bytes) return bytes.error();
    return ferry::detail::from_bytes<T>(*bytes);
  }

 private:
  friend class Context;
  explicit Table(AnyTable table) : AnyTable(std::move(table)) {}
};

}  // namespace ferry::vk
