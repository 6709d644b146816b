#pragma once

#include <ferry/detail/row_store.hpp>
#include <ferry/webgpu/table.hpp>

#include <atomic>

#include "memory/page_chain.hpp"
#include "record/table_format.hpp"
#include "webgpu/family.hpp"

namespace ferry::webgpu {

/// What stands behind a Table: its rows on the CPU, and the buffers that hold them on the GPU.
///
/// Rows travel by copies in the host's encoder, never by a write to the table itself: that would
/// land before the whole submit, and so reach the draws that were recorded before it too.
class TableState {
 public:
  /// The rows on the GPU. All buffers but the last are full.
  struct Uploaded {
    std::vector<std::shared_ptr<const Page>> buffers;
    std::uint32_t extent = 0;
  };

  /// What it takes to make a recorded upload due again.
  struct Undo {
    /// Orders the uploads of one context.
    std::uint64_t sequence = 0;
    std::vector<std::uint32_t> rows;
    Uploaded before;
  };

  static Result<std::shared_ptr<TableState>> create(const Family& family, const Address& block,
                                                    const HostType& type);
  TableState(std::shared_ptr<Heap> heap, TableFormat format, std::string name);

  [[nodiscard]] const TableFormat& format() const { return format_; }
  [[nodiscard]] bool pending() const { return !rows.changed.empty(); }

  /// Fails with invalid_argument if another context made it.
  [[nodiscard]] Result<void> check_usable_by(const Heap& user) const;
  /// Requires a row that was uploaded.
  [[nodiscard]] Placement place_of(std::uint32_t index) const {
    return {uploaded_.buffers[index / rows_per_buffer_].get(),
            index % rows_per_buffer_ * format_.stride, format_.stride};
  }
  /// Fails as AnyTable::buffer() does.
  [[nodiscard]] Result<Placement> all_rows() const;

  /// Sends what changed, which is something, through `staging`, a page of at most `page_bytes` at a
  /// time. If it fails, the rows are still due.
  Result<Undo> upload(WGPUCommandEncoder encoder, const Supply& supply, PageChain& staging,
                      std::uint32_t page_bytes, RecordCounts& counts);
  void undo(const Undo& upload);

  RowStore rows;
  /// Set once it has been bound where a shader may write it, or lent to the host: the CPU's copy
  /// may then be out of date.
  mutable std::atomic<bool> written_on_gpu = false;

 private:
  /// Buffers with room for all rows, into which `encoder` copies those that they replace.
  Result<Uploaded> make_room(WGPUCommandEncoder encoder, const Supply& supply);

  std::shared_ptr<Heap> heap_;
  TableFormat format_;
  std::uint32_t rows_per_buffer_;
  Uploaded uploaded_;
};

}  // namespace ferry::webgpu
