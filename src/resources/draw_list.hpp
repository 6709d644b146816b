// What stands behind a DrawList.
#pragma once

#include <ferry/resources/draw_list.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "resources/draw_groups.hpp"
#include "resources/material.hpp"
#include "resources/table.hpp"

namespace ferry {

inline ListedDraw listed_draw(const Mesh& mesh, std::uint32_t first_instance,
                              std::uint32_t instances, std::uint32_t row) {
  // The command for workgroups is the first three words.
  if (mesh.source == Mesh::Source::tasks)
    return {mesh.count, mesh.first,     static_cast<std::uint32_t>(mesh.vertex_offset),
            0,          first_instance, row};
  const bool is_indexed = mesh.source == Mesh::Source::indices;
  const auto base = is_indexed ? static_cast<std::uint32_t>(mesh.vertex_offset) : first_instance;
  return {mesh.count, instances, mesh.first, base, first_instance, row};
}

/// Says what to draw with in place of one of a list's pipelines; an empty one leaves its draws out.
using PipelineChoice = std::function<detail::ListedPipeline(Handle own)>;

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
/// In an ordered list, where a draw call must end is kept as a bit for each place, which depends
/// only on the draw before it. So an edit costs the same in a list of any length. An order-free
/// list has DrawGroups instead.
class DrawListState {
 public:
  struct Entry {
    Mesh mesh;
    RowHandle row;
    /// For material(); 0 is none.
    std::uint32_t material;
  };

  /// What a draw of an order-free list may have besides its Entry.
  struct OwnState {
    const detail::ListedPipeline& pipeline;
    const detail::ListedGeometry& geometry;
  };

  /// Fails as Context::draw_list() does.
  static Result<std::shared_ptr<DrawListState>> create(
      const std::shared_ptr<const FamilyLayout>& layout, const std::shared_ptr<TableState>& rows,
      Order order, const std::shared_ptr<ResourceStore>& store);

  DrawListState(std::shared_ptr<Family> family, std::shared_ptr<TableState> rows, Order order,
                const std::shared_ptr<ResourceStore>& store);
  DrawListState(const DrawListState&) = delete;
  DrawListState& operator=(const DrawListState&) = delete;
  ~DrawListState();

  /// These are DrawList's calls. `own` may be null.
  Result<RowHandle> insert(const OwnState* own, const Mesh& mesh, RowHandle row,
                           const AnyMaterial& material);
  Result<void> set(RowHandle draw, const OwnState* own, const Mesh& mesh, RowHandle row,
                   const AnyMaterial& material);
  Result<void> erase(RowHandle draw);
  Result<std::uint32_t> replace(const AnyMaterial& before, const AnyMaterial& after);
  Result<std::uint32_t> replace(const detail::ListedPipeline& before,
                                const detail::ListedPipeline& after);
  Result<std::uint32_t> replace(const detail::ListedGeometry& before,
                                const detail::ListedGeometry& after);

  [[nodiscard]] bool is_order_free() const { return groups_.has_value(); }
  /// Fails with unsupported if it is order-free, and so has no ListedDraw for each place.
  [[nodiscard]] Result<void> check_readable_by_shaders() const;
  /// For messages: "the draw list of table 'object'".
  [[nodiscard]] std::string label() const;

  [[nodiscard]] const RowStore& entries() const { return entries_; }
  /// Requires a place that exists.
  [[nodiscard]] Entry entry(std::uint32_t place) const;
  /// One more than the highest index of a material, and how many of those are in use.
  [[nodiscard]] std::size_t material_extent() const { return materials_.extent(); }
  [[nodiscard]] std::uint32_t material_count() const { return materials_.size(); }
  /// These three are empty for 0.
  [[nodiscard]] const AnyMaterial& material(std::uint32_t index) const { return materials_[index]; }
  [[nodiscard]] const detail::ListedPipeline& pipeline(std::uint32_t index) const {
    return pipelines_[index];
  }
  [[nodiscard]] const detail::ListedGeometry& geometry(std::uint32_t index) const {
    return geometries_[index];
  }
  /// Whether it has draws, and they have an OwnState.
  [[nodiscard]] bool has_pipelines() const { return pipelines_.size() != 0; }

  /// Brings all below, and the CPU's side of its own tables, up to date with the edits and
  /// with the newest layout. Call it after the table's upload.
  Result<void> compile();
  /// Fails with upload_pending, or with invalid_argument on another device.
  [[nodiscard]] Result<void> check_current(const Backend& user) const;

  /// Null if no program was left when it was compiled.
  [[nodiscard]] const FamilyLayout* compiled_for() const { return layout_.get(); }
  /// Whether instances number the links, and not the rows in a window of the table.
  [[nodiscard]] bool is_linked() const { return layout_ && layout_->material_table; }
  /// These allow every Mesh::tasks() that an ordered list has ever been compiled with.
  [[nodiscard]] const WorkgroupLimits& most_groups() const { return most_groups_; }
  [[nodiscard]] std::uint32_t window_rows() const { return window_rows_; }
  [[nodiscard]] std::uint32_t instance_of(std::uint32_t place) const;
  /// The material as that layout reads it; null for 0.
  [[nodiscard]] const MaterialVersion* version(std::uint32_t index) const {
    return compiled_materials_[index].version;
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

  /// These take the place of the five above in an order-free list.
  [[nodiscard]] const DrawGroups& groups() const { return *groups_; }
  [[nodiscard]] std::uint32_t first_instance(std::uint32_t command) const;
  /// Where neither links nor indirect commands can pick a group's rows, its instances number copies
  /// of them. Those are null if they would not serve.
  [[nodiscard]] bool needs_copies() const { return groups_->is_instanced && !is_linked(); }
  [[nodiscard]] const std::shared_ptr<TableState>& copies() const { return copies_; }
  /// It is false once the table was uploaded without the list, or a shader may have written it.
  [[nodiscard]] bool has_current_copies() const {
    return copies_ && copied_revision_ == table->rows.revision && !table->written_on_gpu;
  }

  const std::shared_ptr<TableState> table;
  /// Rows of ListedDraw and of DrawLink: one for each place, or for each slot of the groups'
  /// commands and instances.
  const std::shared_ptr<TableState> draws;
  const std::shared_ptr<TableState> links;

 private:
  /// A material as `layout_` reads it. It is empty until compile().
  struct CompiledMaterial {
    const MaterialVersion* version = nullptr;
    /// For DrawGroups::Key, and for `alike_`.
    std::uint64_t bindings = 0;
    std::size_t bindings_hash = 0;
  };
  struct Hash {
    std::size_t operator()(const AnyMaterial& material) const;
    std::size_t operator()(const detail::ListedPipeline& pipeline) const;
    std::size_t operator()(const detail::ListedGeometry& geometry) const;
  };
  struct SameVersion {
    bool operator()(const AnyMaterial& first, const AnyMaterial& second) const;
  };

  [[nodiscard]] Result<void> check(RowHandle row, const AnyMaterial& material) const;
  [[nodiscard]] Result<void> check(const detail::ListedPipeline& pipeline) const;
  [[nodiscard]] Result<void> check(const OwnState* own, const Mesh& mesh) const;
  std::uint32_t index_of(const AnyMaterial& material);
  void change(RowHandle draw, const Entry& changed);
  void attach(std::uint32_t place, const Entry& added);
  void give(std::uint32_t place, const OwnState* own);
  void forget_if_unused(std::uint32_t material);
  bool follow_newest();
  Result<void> convert(std::uint32_t material);
  [[nodiscard]] DrawLink link_of(const Entry& draw) const;
  Result<void> write_place(std::uint32_t place);
  void find_breaks(std::uint32_t place);

  // These are in draw_list_groups.cpp.
  Result<void> compile_groups(bool is_afresh);
  std::uint64_t bindings_of(std::uint32_t material);
  void write_commands();
  void write_instances();
  void copy_rows();

  std::shared_ptr<Family> family_;
  std::shared_ptr<ResourceStore> store_;
  std::shared_ptr<const FamilyLayout> layout_;
  std::uint32_t window_rows_ = 0;
  WorkgroupLimits most_groups_;
  /// How many rows `draws` and `links` can each have in one binding.
  std::uint32_t most_rows_;
  RowStore entries_;
  SharedValues<AnyMaterial, Hash, SameVersion> materials_;
  std::vector<CompiledMaterial> compiled_materials_{1};
  SharedValues<detail::ListedPipeline, Hash> pipelines_;
  SharedValues<detail::ListedGeometry, Hash> geometries_;

  std::optional<DrawGroups> groups_;
  /// The materials that may bind like others, as their `bindings_hash` and their index.
  std::set<std::pair<std::size_t, std::uint32_t>> alike_;
  std::uint64_t last_bindings_ = 0;
  std::shared_ptr<TableState> copies_;
  std::uint64_t copied_revision_ = 0;

  PlaceSet drawn_;
  PlaceSet call_starts_;
  PlaceSet run_starts_;
  /// The draws that differ so from the draw before.
  PlaceSet other_sources_;
  PlaceSet other_windows_;
};

}  // namespace ferry
