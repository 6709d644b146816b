// Per-object data that lasts across frames.
#pragma once

#include <ferry/resources/table.hpp>
#include <ferry/webgpu/resources.hpp>

namespace ferry::webgpu {

using ferry::TableRow;

/// What a Table does whatever its type; AnyRows has the rest of its contract. Frame::upload() sends
/// its rows. Those past the device's largest buffer or binding go into further buffers; such a
/// table serves draws as before, but can't be bound whole.
class AnyTable : public AnyRows {
 public:
  /// The rows on the GPU, until the next upload. They serve as uniform, storage, vertex, indirect
  /// or copy data. Fails with upload_pending, with missing_value if there never was a row, and with
  /// limit_exceeded if they lie in several buffers.
  [[nodiscard]] Result<Buffer> buffer(HostUse use = HostUse::may_write) const;

 protected:
  friend class ferry::AnyContext;
  AnyTable() = default;
};

/// Rows of T. Made by Context::table().
template <class T>
using Table = TypedRows<AnyTable, T>;

}  // namespace ferry::webgpu
