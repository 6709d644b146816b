// Per-object data that lasts across frames, in the GPU's own memory.
#pragma once

#include <ferry/memory/typed_rows.hpp>

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <memory>

namespace ferry::vk {

class Context;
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

/// What a Table does whatever its type; AnyRows has its edits.
///
/// Edits change a copy on the CPU. Recorder::upload() sends the rows that changed. A draw sees the
/// table as of the last upload that was recorded before it, which you must also submit before it.
/// It is an error to draw a row that changed since, or to read the table as a storage buffer while
/// any row has.
///
/// A shared handle. Any number of threads may draw from a table while none edits or uploads it. It
/// may be dropped while its frames are in flight, and must be before the VkDevice is destroyed.
class AnyTable : public AnyRows {
 public:
  using Maker = Context;

  /// Fills the block that was declared with the table's type.
  [[nodiscard]] TableRow operator[](RowHandle handle) const { return {state_.get(), handle}; }

  /// Bytes between rows on the GPU, which depend on the route and the device. The first upload
  /// after a reload may change them.
  [[nodiscard]] std::uint32_t stride() const;
  /// Whether an upload is due, for edits or for a reload.
  [[nodiscard]] bool pending() const;

  /// The rows on the GPU, for your own commands in `frame`; an upload may move them. They serve as
  /// uniform, storage, vertex, indirect or transfer data. Fails with upload_pending.
  [[nodiscard]] Result<VkDescriptorBufferInfo> buffer(const Frame& frame,
                                                      HostUse use = HostUse::may_write) const;

 private:
  friend class Commands;
  friend class Context;
  friend class Recorder;
  explicit AnyTable(std::shared_ptr<TableState> state);

  std::shared_ptr<TableState> state_;
};

/// Rows of T, with handles that stay valid as the table grows. Made by Context::table().
template <class T>
using Table = TypedRows<AnyTable, T>;

}  // namespace ferry::vk
