// What stands behind a Table.
#pragma once

#include <ferry/resources/table.hpp>

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "memory/linear_allocator.hpp"
#include "memory/spans.hpp"
#include "resources/family.hpp"
#include "resources/table_copies.hpp"

namespace ferry {

/// What uploads need of a FrameContext. The vectors are there for their capacity, so that a steady
/// frame allocates nothing.
struct UploadContext {
  struct StagedCopy {
    const Page* from;
    std::uint32_t buffer;
    CopyRegion region;
  };

  CommandEncoder& encoder;
  LinearAllocator& staging;
  /// Only its retry frees the spare pages of this frame context too.
  const PageAllocator& pages;
  /// The most bytes that are staged in one piece.
  std::uint32_t piece_bytes;
  /// The rows that the frame's uploads sent, one upload after another.
  std::vector<std::uint32_t> sent_rows = {};
  std::vector<Span> runs = {};
  std::vector<StagedCopy> copies = {};
  std::vector<CopyRegion> regions = {};
  std::vector<Placement> scatters = {};
};

/// A table's rows on the CPU, and the buffers that hold them on the GPU.
///
/// Rows reach a buffer that a frame may be using by copy commands, which the queue orders with the
/// draws. Once a shader may have written there, that buffer is the only one.
class TableState {
 public:
  /// The block of one layout that the rows fill as arguments of a draw.
  struct Target {
    std::uint32_t block = no_id;
    bool in_place = false;
  };

  /// The rows that one descriptor spans, from `first` up to `end`.
  struct Window {
    Placement place = {};
    std::uint32_t first = 0;
    std::uint32_t end = 0;
  };

  /// The format of the rows, and what it is to the family's layout of that generation.
  struct Fit {
    std::uint64_t generation = 0;
    std::shared_ptr<const TableFormat> format = {};
    /// What the table was made for; no_id if that layout lacks it.
    std::uint32_t resource = no_id;
    Target target = {};
  };

  /// What the GPU has. Few tables have further buffers; all buffers but the last are full.
  struct Uploaded {
    [[nodiscard]] const std::shared_ptr<const LastingPage>& at(std::uint32_t index) const {
      return index == 0 ? buffer : further[index - 1];
    }

    Fit fit = {};
    std::shared_ptr<const LastingPage> buffer = {};
    std::vector<std::shared_ptr<const LastingPage>> further = {};
    std::uint32_t extent = 0;
  };

  /// What it takes to make a recorded upload due again.
  struct Undo {
    /// Orders the uploads of one context.
    std::uint64_t sequence = 0;
    /// The rows that it sent are these of the UploadContext's.
    const std::vector<std::uint32_t>* log = nullptr;
    std::size_t first_row = 0;
    std::size_t row_count = 0;
    Uploaded before;
    std::uint64_t turns = 0;
  };

  /// Fails as Context::table() does.
  static Result<std::shared_ptr<TableState>> create(
      const std::shared_ptr<const FamilyLayout>& layout, const Address& block,
      const HostType* given, std::shared_ptr<ResourceStore> store);

  TableState(std::uint32_t value_size, TableFormat format, std::string name,
             std::shared_ptr<ResourceStore> store);

  /// As of the last upload.
  [[nodiscard]] const TableFormat& format() const { return *uploaded_.fit.format; }
  [[nodiscard]] const Backend& backend() const { return store_->backend(); }
  [[nodiscard]] bool pending() const {
    return has_unsent_rows() || wanted().format != uploaded_.fit.format;
  }
  [[nodiscard]] bool is_current(RowHandle handle) const {
    return rows.contains(handle) && !rows.changed.contains(handle.index);
  }

  /// Fails with upload_pending.
  [[nodiscard]] Result<void> check_current() const;
  /// Fails with invalid_argument if another context made it, whose frames have other numbers.
  [[nodiscard]] Result<void> check_usable_by(const Backend& user) const;
  /// Fails unless that resource is an array of rows that are laid out like its own: with
  /// upload_pending if an upload would see to that, and else with type_mismatch.
  [[nodiscard]] Result<void> check_fits(const FamilyLayout& layout, std::uint32_t resource) const;
  /// The block that it was made for. In another family that is the one of the same name, or else
  /// the one that its type singles out in both.
  [[nodiscard]] Result<Target> target_in(const FamilyLayout& layout) const;

  /// How many rows one descriptor of the records can span in `layout`.
  [[nodiscard]] std::uint32_t window_rows(const ProgramLayout& layout) const;
  /// The window of `most_rows` that has a row that was uploaded, which `frame` then uses.
  Window window_of(std::uint32_t row, std::uint32_t most_rows, FrameNumber frame) const;
  /// All rows as last uploaded, which `frame` then uses; their size is 0 if there are none. Fails
  /// unless they are current and in one buffer.
  Result<Placement> all_rows(FrameNumber frame) const;

  /// These require a table of the host's. They are AnyRows' calls, in table_members.cpp.
  [[nodiscard]] const HostType& type() const { return *source_->type; }
  Result<RowHandle> insert_default();
  Result<void> set_member(RowHandle handle, const Address& where, const detail::Value& value);
  Result<void> read_member(RowHandle handle, const Address& where,
                           const detail::Value& value) const;

  /// Makes an upload due, for rows that are yet to be written.
  void expect_rows() {
    expects_rows_ = true;
    ++rows.revision;
  }

  /// Sends what changed, and counts its bytes. Returns how to undo that if it recorded commands. If
  /// it fails, the rows are still due.
  Result<std::optional<Undo>> upload(FrameNumber frame, UploadContext& context,
                                     std::uint64_t& bytes_sent);
  void undo(const Undo& upload);

  RowStore rows;
  /// Set once a shader, or a command of the host's, may have written it: the CPU's copy may then be
  /// out of date.
  mutable std::atomic<bool> written_on_gpu = false;

 private:
  [[nodiscard]] bool has_unsent_rows() const {
    return !rows.changed.empty() || expects_rows_ ||
           (!uploaded_.buffer && backend().traits.binds_empty_arrays);
  }
  [[nodiscard]] bool is_home(const FamilyLayout& layout) const {
    return layout.family == family_ && layout.generation == uploaded_.fit.generation;
  }
  [[nodiscard]] Fit fit_in(const FamilyLayout& layout,
                           std::shared_ptr<const TableFormat> format) const;
  /// The block of `schema` at `resource`, if the rows can fill it; else no_id.
  [[nodiscard]] std::uint32_t block_at(const Schema& schema, std::uint32_t resource) const;
  /// The source that a reload has added members to; null if none has.
  [[nodiscard]] std::shared_ptr<const TableSource> grown_source() const;
  [[nodiscard]] Result<Member> find_member(const HostType& type, const Address& where) const;
  /// Has the uploaded format read rows of the source's present type.
  void match_source();

  /// For the newest layout. Its format is the present one if that lays the rows out alike.
  [[nodiscard]] Fit wanted() const;

  Result<std::shared_ptr<const LastingPage>> create_buffer(std::uint32_t count, std::uint32_t most,
                                                           std::uint32_t stride);
  /// Gives `next` buffers with room for all rows.
  Result<void> make_room(Uploaded& next, const PageAllocator& pages);
  Result<void> write_directly(const Page& page, const TableFormat& format);
  Result<std::uint64_t> stage(const Uploaded& next, bool all, UploadContext& context);
  Result<std::uint64_t> stage_runs(const TableFormat& format, UploadContext& context) const;
  Result<std::uint64_t> stage_scattered(const TableFormat& format,
                                        std::span<const std::uint32_t> changed,
                                        UploadContext& context) const;
  Result<void> record_copies(const Uploaded& next, UploadContext& context) const;
  void record_moves(const Uploaded& next, UploadContext& context) const;

  std::shared_ptr<ResourceStore> store_;
  /// These two are null in a table of ferry's own, whose format never changes.
  std::shared_ptr<const TableSource> source_;
  std::shared_ptr<Family> family_;
  /// Whether it was made for a declared block, and whether another block had the same type.
  bool is_for_a_block_ = false;
  bool shares_its_type_ = false;
  /// Of the layout that the source's type is from.
  std::uint64_t source_generation_ = 0;

  Uploaded uploaded_;
  /// Made at the first upload that could use them.
  std::shared_ptr<TableCopies> copies_;
  /// How often one of those became the current buffer.
  std::uint64_t turns_ = 0;
  bool expects_rows_ = false;
};

}  // namespace ferry
