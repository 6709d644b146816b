// Per-object data that lasts across frames.
#pragma once

#include <ferry/memory/typed_rows.hpp>
#include <ferry/webgpu/resources.hpp>

#include <memory>

namespace ferry::webgpu {

class Context;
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

/// What a Table does whatever its type; AnyRows has its edits.
///
/// Edits change a copy on the CPU. Frame::upload() sends the rows that changed, and a pass sees the
/// table as of the last upload before it in submission order. It is an error to draw a row that
/// changed since, or to read the table as a storage buffer while any row has.
///
/// Rows past the device's largest buffer or binding go into further buffers. Such a table serves
/// draws as before, but can't be bound whole.
///
/// A shared handle. Any number of threads may draw from a table while none edits or uploads it.
class AnyTable : public AnyRows {
 public:
  using Maker = Context;

  /// Fills the block that was declared with the table's type.
  [[nodiscard]] TableRow operator[](RowHandle handle) const { return {state_.get(), handle}; }

  /// Bytes between rows on the GPU, which depend on the route and the device.
  [[nodiscard]] std::uint32_t stride() const;
  /// Whether an upload is due.
  [[nodiscard]] bool pending() const;

  /// The rows on the GPU, until the next upload. They serve as uniform, storage, vertex, indirect
  /// or copy data. Fails with upload_pending, with missing_value if there never was a row, and with
  /// limit_exceeded if they lie in several buffers.
  [[nodiscard]] Result<Buffer> buffer(HostUse use = HostUse::may_write) const;

 private:
  friend class Commands;
  friend class Context;
  friend class Frame;
  explicit AnyTable(std::shared_ptr<TableState> state);

  std::shared_ptr<TableState> state_;
};

/// Rows of T, with handles that stay valid as the table grows. Made by Context::table().
template <class T>
using Table = TypedRows<AnyTable, T>;

}  // namespace ferry::webgpu
