#pragma once

#include <ferry/detail/row_store.hpp>

#include <atomic>
#include <memory>
#include <vector>

#include "record/table_format.hpp"
#include "vulkan/command_writer.hpp"
#include "vulkan/family.hpp"
#include "vulkan/lasting_store.hpp"
#include "vulkan/table_copies.hpp"

namespace ferry::vk {

/// What stands behind a Table: its rows on the CPU, and a buffer that holds them on the GPU. Once a
/// shader may have written there it is the only one, and the queue orders changes to it.
class TableState {
 public:
  /// A format, and the family of the lineage that it serves.
  struct Wanted {
    std::uint64_t generation;
    std::shared_ptr<const TableFormat> format;
  };

  /// A frame's, so that an upload allocates nothing.
  using RowLog = std::vector<std::uint32_t>;

  /// What it takes to make a recorded upload due again.
  struct Undo {
    /// Orders the uploads of one context.
    std::uint64_t sequence = 0;
    /// The rows that it sent are these of the log's.
    const RowLog* log = nullptr;
    std::size_t first_row = 0;
    std::size_t row_count = 0;
    std::shared_ptr<const OwnPage> buffer;
    std::uint32_t uploaded_extent = 0;
    Wanted layout;
    std::uint64_t turns = 0;
  };

  static Result<std::shared_ptr<TableState>> create(const Family& family, const Address& block,
                                                    const HostType& type,
                                                    std::shared_ptr<LastingStore> store);
  TableState(const Family& family, std::shared_ptr<const TableSource> source, TableFormat format,
             std::string name, std::shared_ptr<LastingStore> store);
  /// One of ferry's own, whose format never changes.
  TableState(TableFormat format, std::string name, std::shared_ptr<LastingStore> store);

  /// As of the last upload. A new format comes with a new page().
  [[nodiscard]] const TableFormat& format() const { return *format_; }
  [[nodiscard]] const Device& device() const { return store_->heap().device(); }
  [[nodiscard]] bool pending() const { return has_unsent_rows() || wanted().format != format_; }

  /// The buffer, which `frame` then uses. Requires an upload, as a row that is_current() has had.
  const Page& use_in(FrameNumber frame) const {
    buffer_->last_use.raise(frame);
    return *buffer_->page;
  }
  [[nodiscard]] const Page* page() const { return buffer_ ? buffer_->page : nullptr; }
  /// All rows as last uploaded, which `frame` then uses. Requires a page().
  Placement all_rows(FrameNumber frame) const;

  [[nodiscard]] bool is_current(RowHandle handle) const {
    return rows.contains(handle) && !rows.changed.contains(handle.index);
  }
  /// Whether a draw can select a row as that block, and need not copy it. Requires a page().
  [[nodiscard]] bool serves_in_place(const Family& family, std::uint32_t block) const;
  /// Makes an upload due, for rows that are yet to be written.
  void expect_rows() {
    expects_rows_ = true;
    ++rows.revision;
  }
  /// Fails with upload_pending.
  [[nodiscard]] Result<void> check_current() const;

  /// Fails with invalid_argument if another context made it, whose frames have other numbers.
  [[nodiscard]] Result<void> check_usable_by(const Device& user) const;
  /// Fails unless `resource` is an array of rows that are laid out like its own: with
  /// upload_pending if an upload would see to that, and else with type_mismatch.
  [[nodiscard]] Result<void> check_fits(const Resource& resource) const;

  /// Sends what changed. Returns how to undo that if it recorded commands.
  Result<std::optional<Undo>> upload(FrameNumber frame, CommandWriter& writer, PageChain& staging,
                                     RowLog& log);
  void undo(const Undo& upload);

  RowStore rows;
  /// Set once a shader, or a command of the host's, may have written it: the CPU's copy may then be
  /// out of date.
  mutable std::atomic<bool> written_on_gpu = false;

 private:
  [[nodiscard]] bool has_unsent_rows() const {
    return !buffer_ || !rows.changed.empty() || expects_rows_;
  }
  /// The format of the newest shaders; `format_` itself if they lay the rows out alike.
  [[nodiscard]] Wanted wanted() const;
  Result<std::shared_ptr<const OwnPage>> new_buffer(std::uint32_t stride);
  /// Uploads every row into a new buffer, in another format.
  Result<std::optional<Undo>> move_rows(const Wanted& next, FrameNumber frame,
                                        CommandWriter& writer, PageChain& staging, RowLog& log);
  void record_moves(VkCommandBuffer commands, const TableFormat& format, const Page& page);
  Undo note_copies(const OwnPage& target, FrameNumber frame, RowLog& log);
  void finish_upload(std::shared_ptr<const OwnPage> target);
  Result<void> write_directly(const Page& page, std::span<const std::uint32_t> changed) const;
  void record_copies(VkCommandBuffer commands, const Page& page, const Placement& staged,
                     std::span<const std::uint32_t> changed);

  std::shared_ptr<const TableSource> source_;
  std::shared_ptr<const Lineage> lineage_;
  std::uint64_t generation_ = 1;
  std::shared_ptr<const TableFormat> format_;
  std::shared_ptr<LastingStore> store_;
  std::shared_ptr<const OwnPage> buffer_;
  std::shared_ptr<TableCopies> copies_ = std::make_shared<TableCopies>();
  /// How often one of those became the current buffer.
  std::uint64_t turns_ = 0;
  std::uint32_t uploaded_extent_ = 0;
  bool expects_rows_ = false;
  std::vector<VkBufferCopy> regions_;
};

}  // namespace ferry::vk
