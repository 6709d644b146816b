// The CPU's side of a table, which is the same on every graphics API.
#pragma once

#include <ferry/detail/row_store.hpp>
#include <ferry/error.hpp>
#include <ferry/layout/host_type.hpp>
#include <ferry/memory/row_handle.hpp>

#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

namespace ferry {

/// What the host's own commands do with a table's buffer. Once the GPU may have written a table,
/// no route copies its rows from the CPU, and such a draw fails with unsupported.
enum class HostUse : std::uint8_t { may_write, only_reads };

/// Every call that takes a handle fails with stale_handle if the row was erased or is another
/// table's.
class AnyRows {
 public:
  /// Frees the row for a later insert(). Until then, a shader that reads it there finds zeros.
  /// Fails with wrong_order while a draw list has the row.
  Result<void> erase(RowHandle handle);
  [[nodiscard]] bool contains(RowHandle handle) const;

  /// Rows that exist.
  [[nodiscard]] std::uint32_t size() const;
  /// One more than the highest index that a row ever had: the storage array's length.
  [[nodiscard]] std::uint32_t extent() const;

 protected:
  /// The derived class keeps `rows` alive.
  explicit AnyRows(RowStore& rows) : rows_(&rows) {}

  Result<RowHandle> insert_row(const void* value);
  [[nodiscard]] RowStore& rows() const { return *rows_; }
  [[nodiscard]] Result<const void*> row(RowHandle handle) const;

 private:
  RowStore* rows_;
};

/// An API's table, with rows of T.
template <class AnyTable, class T>
class TypedRows : public AnyTable {
  static_assert(std::is_trivially_copyable_v<T>, "ferry: a table's rows are copied as bytes");

 public:
  /// Copies `value` into the row of an erased one, or else into a new last row. The GPU has it from
  /// the next upload on. Fails with limit_exceeded if the table would pass 2 GiB.
  Result<RowHandle> insert(const T& value) { return this->insert_row(&value); }
  /// Copies `value` into a row, likewise.
  Result<void> set(RowHandle handle, const T& value) { return this->rows().set(handle, value); }
  /// The same for each handle in turn, up to the first that fails, and faster where the rows are
  /// scattered. Fails with invalid_argument, and sets none, unless there is a value for each
  /// handle.
  Result<void> set_each(std::span<const RowHandle> handles, std::span<const T> values) {
    return this->rows().set_each(handles, values);
  }

  /// What the host gave; not what a shader may have written since.
  [[nodiscard]] Result<T> get(RowHandle handle) const {
    const auto bytes = this->row(handle);
    if (!bytes) return bytes.error();
    return detail::from_bytes<T>(*bytes);
  }

 private:
  friend typename AnyTable::Maker;
  explicit TypedRows(AnyTable table) : AnyTable(std::move(table)) {}
};

}  // namespace ferry
