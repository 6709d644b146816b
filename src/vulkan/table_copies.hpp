#pragma once

#include <memory>
#include <span>
#include <vector>

#include "record/table_format.hpp"
#include "vulkan/lasting_store.hpp"

namespace ferry::vk {

/// Further buffers with a table's rows, for edits that are many and scattered.
///
/// A copy command pays for each region, and on some drivers as much as for thousands of bytes.
/// Writing the rows into a mapped buffer that no frame is using costs nothing of the kind. So once
/// its regions have cost as much as another buffer would, a table takes turns between several.
class TableCopies {
 public:
  /// Packed rows and their indices, oldest first.
  struct Edits {
    std::vector<std::uint32_t> rows;
    std::vector<std::byte> bytes;
  };
  struct Copy {
    std::shared_ptr<const OwnPage> buffer;
    /// Since it was current.
    Edits missed = {};
  };

  /// Call it once for each upload. Returns whether the rows that changed are scattered enough to
  /// take another buffer.
  bool note_upload(const RowStore& rows);
  /// Null if every one is in use.
  Copy* find_idle(const LastingStore& store);
  /// Whether to make another of `size` bytes, as none is idle. If so, it is paid for.
  bool earns_another(std::uint32_t size);
  /// Adds one that has all rows as they are now.
  Copy& add(std::shared_ptr<const OwnPage> buffer) {
    return copies_.emplace_back(Copy{std::move(buffer)});
  }

  /// Each upload that succeeds ends with one of these. The first writes what `copy` lacks, and says
  /// how many bytes that was; its buffer is then to be exchanged for the current one.
  std::size_t take_turn(Copy& copy, const RowStore& rows, const TableFormat& format);
  void miss(const RowStore& rows, const TableFormat& format) { miss(rows, format, nullptr); }
  void clear() { copies_.clear(); }

 private:
  /// Writes the changed rows into `mapped` too, unless that is null.
  void miss(const RowStore& rows, const TableFormat& format, std::byte* mapped);

  std::vector<Copy> copies_;
  std::uint64_t regions_ = 0;
  std::uint64_t regions_paid_ = 0;
  std::uint32_t calm_uploads_ = 0;
};

}  // namespace ferry::vk
