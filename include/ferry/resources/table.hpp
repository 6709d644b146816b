// Per-object data that lasts across frames, in the GPU's own memory, on any graphics API.
#pragma once

#include <ferry/error.hpp>
#include <ferry/layout/host_type.hpp>
#include <ferry/plan/address.hpp>
#include <ferry/resources/row_handle.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>

namespace ferry {

class AnyContext;
class TableState;
namespace detail {
struct Access;
}

/// What the host's own commands do with a table's buffer. Once the GPU may have written a table,
/// no route copies its rows from the CPU, and such a draw fails with unsupported.
enum class HostUse : std::uint8_t { may_write, only_reads };

/// One row of a table, as an argument of draw(): `batch.draw(mesh, table[handle])`.
/// It does not keep the table alive.
struct TableRow {
  const TableState* table;
  RowHandle handle;
};

constexpr HostType ferry_describe(Tag<TableRow>) {
  return {.kind = HostType::Kind::row, .size = sizeof(TableRow), .name = "table row"};
}

/// What a Table does whatever its type and its graphics API.
///
/// Edits change a copy on the CPU, and upload() sends the rows that changed. A draw sees the table
/// as of the last upload that was recorded before it, which you must also submit before it. It is
/// an error to draw a row that changed since, or to read the table as a storage buffer while any
/// row has. Every call that takes a handle fails with stale_handle if the row was erased or is
/// another table's.
///
/// A shared handle. Any number of threads may draw from a table while none edits or uploads it. It
/// may be dropped while its frames are in flight.
class AnyRows {
 public:
  /// Fills the block that the table was made for.
  [[nodiscard]] TableRow operator[](RowHandle handle) const { return {state_.get(), handle}; }

  /// Adds a row whose members are at their block's defaults, or else zero. It takes the row of an
  /// erased one, or else a new last row, and the GPU has it from the next upload on. Fails with
  /// limit_exceeded if the table would pass 2 GiB.
  Result<RowHandle> insert();

  /// These three take one member of a row, or the whole row, as a Material's calls do. A path
  /// starts with the name that the table was made for: `table.set(row, "object.tint", tint)`.
  template <class T>
  Result<void> set(RowHandle handle, const Address& where, const T& value) {
    const auto& canonical = detail::canonical(value);
    return set_member(handle, where, {&host_type<detail::Canonical<T>>, &canonical});
  }
  template <class T>
  Result<void> read(RowHandle handle, const Address& where, T&& value) const {
    const auto& target = detail::writable(value);
    return read_member(handle, where, {&host_type<std::remove_cvref_t<decltype(target)>>, &target});
  }
  template <class T>
  [[nodiscard]] Result<T> get(RowHandle handle, const Address& where) const {
    T value{};
    if (auto done = read(handle, where, value); !done) return done.error();
    return value;
  }

  /// Frees the row for a later insert(). Until then, a shader that reads it there finds zeros.
  /// Fails with wrong_order while a draw list has the row.
  Result<void> erase(RowHandle handle);
  [[nodiscard]] bool contains(RowHandle handle) const;
  /// Rows that exist.
  [[nodiscard]] std::uint32_t size() const;
  /// One more than the highest index that a row ever had: the storage array's length.
  [[nodiscard]] std::uint32_t extent() const;
  /// Bytes between rows on the GPU, which depend on the route and the device. The first upload
  /// after a reload may change them.
  [[nodiscard]] std::uint32_t stride() const;
  /// Whether an upload is due, for edits or for a reload.
  [[nodiscard]] bool pending() const;

 protected:
  AnyRows() = default;

  Result<RowHandle> insert_row(const void* value);
  Result<void> set_rows(std::span<const RowHandle> handles, const void* values, std::size_t count);
  Result<void> read_row(RowHandle handle, void* value) const;

 private:
  friend struct detail::Access;

  Result<void> set_member(RowHandle handle, const Address& where, detail::Value value);
  Result<void> read_member(RowHandle handle, const Address& where, detail::Value value) const;

  std::shared_ptr<TableState> state_;
};

/// An API's table, with rows of T and handles that stay valid as the table grows.
template <class AnyTable, class T>
class TypedRows : public AnyTable {
  static_assert(std::is_trivially_copyable_v<T>, "ferry: a table's rows are copied as bytes");

 public:
  using AnyTable::get;
  using AnyTable::insert;
  using AnyTable::set;

  /// Adds a row with a copy of `value`.
  Result<RowHandle> insert(const T& value) { return this->insert_row(&value); }

  /// Copies `value` into a row, likewise.
  Result<void> set(RowHandle handle, const T& value) {
    return this->set_rows({&handle, 1}, &value, 1);
  }

  /// The same for each handle in turn, up to the first that fails, and faster where the rows are
  /// scattered. Fails with invalid_argument, and sets none, unless there is a value for each
  /// handle.
  Result<void> set_each(std::span<const RowHandle> handles, std::span<const T> values) {
    return this->set_rows(handles, values.data(), values.size());
  }

  /// What the host gave; not what a shader may have written since.
  [[nodiscard]] Result<T> get(RowHandle handle) const {
    std::array<std::byte, sizeof(T)> bytes{};
    if (auto done = this->read_row(handle, bytes.data()); !done) return done.error();
    return std::bit_cast<T>(bytes);
  }

 private:
  friend class AnyContext;

  TypedRows() = default;
};

}  // namespace ferry
