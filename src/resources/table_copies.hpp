#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "resources/resource_store.hpp"
#include "resources/table_format.hpp"

namespace ferry {

/// Further buffers with a table's rows, for edits that are many and scattered.
///
/// A copy command pays for each region, and on some drivers as much as for thousands of bytes.
/// Writing the rows into a mapped buffer that no frame is using costs nothing of the kind. So once
/// its regions have cost as much as another buffer would, a table takes turns between several.
///
/// trim() is safe on any thread; the other calls are the uploader's.
class TableCopies final : public SpareMemory {
 public:
  /// Brings a buffer that no frame is using up to date, and exchanges it for `current`. Returns the
  /// bytes that it wrote; or nothing, having done nothing, if a copy command is to send the
  /// changes.
  std::optional<std::size_t> take_turn(std::shared_ptr<const LastingPage>& current,
                                       const RowStore& rows, const TableFormat& format,
                                       ResourceStore& store);
  /// Call it for each upload that took no turn, before the changes are cleared.
  void miss(const RowStore& rows, const TableFormat& format);
  void clear() { trim(UINT64_MAX); }
  void trim(Tick cutoff) override;

 private:
  struct Copy {
    std::shared_ptr<const LastingPage> buffer;
    /// When it was last the current one.
    Tick since = 0;
    /// The rows that changed since, oldest first, and their packed bytes: a later look at each
    /// scattered row would miss the caches. Neither counts if it `lacks_all`.
    std::vector<std::uint32_t> missed = {};
    std::vector<std::byte> bytes = {};
    bool lacks_all = true;

    /// Returns the bytes that it wrote.
    std::size_t catch_up(const RowStore& rows, const TableFormat& format);
    /// Notes the changed rows, and writes them into `mapped` too unless that is null. One loop does
    /// both, so that the first is done while the second waits for the bus.
    void miss(const RowStore& rows, const TableFormat& format, std::byte* mapped);
  };

  std::optional<Copy> take_idle(ResourceStore& store);
  std::optional<Copy> earn(std::size_t regions, std::uint32_t size, const RowStore& rows,
                           ResourceStore& store);

  /// Is taken after the runtime's, and before the store's.
  std::mutex mutex_;
  std::vector<Copy> copies_;
  /// What regions have cost since the last buffer was made, in bytes; below 0 if that failed.
  std::int64_t paid_ = 0;
};

}  // namespace ferry
