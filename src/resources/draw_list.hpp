// What stands behind a DrawList and a GpuDrawList.
#pragma once

#include <ferry/resources/draw_list.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "resources/material.hpp"
#include "resources/table.hpp"

namespace ferry {

/// One place of a list as the GPU has it: an indirect command of either kind, and its row.
struct ListedDraw {
  std::uint32_t count;
  std::uint32_t instances;
  std::uint32_t first;
  std::uint32_t base;
  std::uint32_t first_instance;
  std::uint32_t row;
};

/// A set of a list's places, which finds the neighbours of a place 64 at a time.
class PlaceSet {
 public:
  void assign(std::uint32_t place, bool is_member);
  [[nodiscard]] bool contains(std::uint32_t place) const {
    return place / 64 < words_.size() && (words_[place / 64] >> place % 64 & 1) != 0;
  }
  [[nodiscard]] std::uint32_t size() const { return size_; }
  /// The first member from `place` up to `end`; else `end`.
  [[nodiscard]] std::uint32_t next(std::uint32_t place, std::uint32_t end) const;
  /// The first member from `place` up to `end` that is followed by four whole words of others, and
  /// so by at least 256 places; else `end`. Requires that `place` is a member.
  [[nodiscard]] std::uint32_t next_before_gap(std::uint32_t place, std::uint32_t end) const;
  /// The last member below `place`.
  [[nodiscard]] std::optional<std::uint32_t> previous(std::uint32_t place) const;

 private:
  std::vector<std::uint64_t> words_;
  std::uint32_t size_ = 0;
};

/// The draws as the host gave them, and as one layout records them.
///
/// Where a draw call must end is kept as a bit for each place, which depends only on the draw
/// before it. So an edit costs the same in a list of any length.
class DrawListState {
 public:
  struct Entry {
    Mesh mesh;
    RowHandle row;
    /// For material(); 0 is none.
    std::uint32_t material;
  };

  /// Fails as Context::draw_list() does.
  static Result<std::shared_ptr<DrawListState>> create(
      const std::shared_ptr<const FamilyLayout>& layout, const std::shared_ptr<TableState>& rows,
      const std::shared_ptr<ResourceStore>& store);

  DrawListState(std::shared_ptr<Family> family, std::shared_ptr<TableState> rows,
                const std::shared_ptr<ResourceStore>& store);
  DrawListState(const DrawListState&) = delete;
  DrawListState& operator=(const DrawListState&) = delete;
  ~DrawListState();

  Result<RowHandle> insert(const Mesh& mesh, RowHandle row, const AnyMaterial& material);
  Result<void> set(RowHandle draw, const Mesh& mesh, RowHandle row, const AnyMaterial& material);
  Result<void> erase(RowHandle draw);
  Result<std::uint32_t> replace(const AnyMaterial& before, const AnyMaterial& after);

  [[nodiscard]] const RowStore& entries() const { return entries_; }
  /// Requires a place that exists.
  [[nodiscard]] Entry entry(std::uint32_t place) const;
  /// One more than the highest index of a material, and how many of those are in use.
  [[nodiscard]] std::size_t material_extent() const { return materials_.size(); }
  [[nodiscard]] std::uint32_t material_count() const {
    return static_cast<std::uint32_t>(material_indices_.size());
  }
  /// Empty for 0.
  [[nodiscard]] const AnyMaterial& material(std::uint32_t index) const {
    return materials_[index].material;
  }

  /// Brings all below, and the CPU's side of `draws` and `links`, up to date with the edits and
  /// with the newest layout. Call it after the table's upload.
  Result<void> compile();
  /// Fails with upload_pending, or with invalid_argument on another device.
  [[nodiscard]] Result<void> check_current(const Backend& user) const;

  /// Null if no program was left when it was compiled.
  [[nodiscard]] const FamilyLayout* compiled_for() const { return layout_.get(); }
  /// Whether instances number the links, and not the rows in a window of the table.
  [[nodiscard]] bool is_linked() const { return layout_ && layout_->material_table; }
  [[nodiscard]] std::uint32_t window_rows() const { return window_rows_; }
  [[nodiscard]] std::uint32_t instance_of(std::uint32_t place) const;
  /// The material as that layout reads it; null for 0.
  [[nodiscard]] const MaterialVersion* version(std::uint32_t index) const {
    return materials_[index].version;
  }
  /// Whether some meshes are indexed and some are not, and whether rows lie in several windows.
  [[nodiscard]] bool mixes_sources() const { return other_sources_.size() != 0; }
  [[nodiscard]] bool mixes_windows() const { return other_windows_.size() != 0; }

  /// The places that have a draw.
  [[nodiscard]] const PlaceSet& drawn() const { return drawn_; }
  /// Those whose draw can't share an indirect call with the draw before.
  [[nodiscard]] const PlaceSet& call_starts() const { return call_starts_; }
  /// Those that are not the next instance of the place before, vacant ones included.
  [[nodiscard]] const PlaceSet& run_starts() const { return run_starts_; }

  const std::shared_ptr<TableState> table;
  /// Rows of ListedDraw and of DrawLink, one for each place.
  const std::shared_ptr<TableState> draws;
  const std::shared_ptr<TableState> links;

 private:
  struct KnownMaterial {
    AnyMaterial material;
    /// Of its draws, which are in a chain so that replace() need not look at the others.
    std::uint32_t first_place = no_id;
    /// As `layout_` reads it; null until compile().
    const MaterialVersion* version = nullptr;
  };
  struct Neighbours {
    std::uint32_t previous = no_id;
    std::uint32_t next = no_id;
  };

  [[nodiscard]] Result<void> check(RowHandle row, const AnyMaterial& material) const;
  std::uint32_t index_of(const AnyMaterial& material);
  void attach(std::uint32_t place);
  void detach(std::uint32_t place);
  void forget_if_unused(std::uint32_t material);
  void follow_newest();
  Result<void> write_place(std::uint32_t place);
  void find_breaks(std::uint32_t place);

  std::shared_ptr<Family> family_;
  std::shared_ptr<const FamilyLayout> layout_;
  std::uint32_t window_rows_ = 0;
  RowStore entries_;
  std::vector<KnownMaterial> materials_{1};
  std::vector<std::uint32_t> free_materials_;
  std::unordered_map<const MaterialVersion*, std::uint32_t> material_indices_;
  std::vector<Neighbours> chain_;

  PlaceSet drawn_;
  PlaceSet call_starts_;
  PlaceSet run_starts_;
  /// The draws that differ so from the draw before.
  PlaceSet other_sources_;
  PlaceSet other_windows_;
};

/// A buffer with a count, and then a ListedDraw for each place of a list.
class GpuDrawListState {
 public:
  GpuDrawListState(std::shared_ptr<const DrawListState> picked_from,
                   std::shared_ptr<ResourceStore> store)
      : list(std::move(picked_from)), store_(std::move(store)) {}

  /// Fails with type_mismatch unless a shader's `block` is laid out as the buffer is.
  [[nodiscard]] Result<void> check_fits(const Resource& block) const;

  /// Records the commands that empty it, for a dispatch to fill. Requires that the list is current.
  Result<Placement> begin_writing(FrameNumber frame, CommandEncoder& encoder);
  void end_writing(CommandEncoder& encoder);

  /// Fails unless it was written since the list last changed.
  [[nodiscard]] Result<void> check_written() const;
  /// What was written, which `frame` then uses.
  IndirectDraws commands(FrameNumber frame, Mesh::Source source) const;

  const std::shared_ptr<const DrawListState> list;

 private:
  static constexpr std::uint32_t draws_offset = sizeof(std::uint32_t);

  [[nodiscard]] std::uint32_t room() const { return list->entries().extent(); }
  /// If not, every command is drawn, and those past the count are zeros.
  [[nodiscard]] bool draws_by_count() const;
  /// Changes when what was written may no longer hold, or may never have been submitted.
  [[nodiscard]] std::pair<std::uint64_t, std::uint64_t> epoch() const {
    return {list->entries().revision, store_->deletions().abandoned_frames()};
  }

  std::shared_ptr<ResourceStore> store_;
  std::shared_ptr<const LastingPage> buffer_;
  std::optional<std::pair<std::uint64_t, std::uint64_t>> written_in_;
};

}  // namespace ferry
