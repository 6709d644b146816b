#pragma once

#include <ferry/vulkan/draw_list.hpp>

#include <array>
#include <unordered_map>
#include <vector>

#include "vulkan/draw_pieces.hpp"
#include "vulkan/material_version.hpp"
#include "vulkan/table_state.hpp"

namespace ferry::vk {

/// One place of a list as the GPU has it: an indirect command of either kind, and its row.
struct ListedDraw {
  std::uint32_t count;
  std::uint32_t instances;
  std::uint32_t first;
  std::uint32_t base;
  std::uint32_t first_instance;
  std::uint32_t row;
};

/// What stands behind a DrawList: the draws as the host gave them, and as one family records them.
class DrawListState {
 public:
  struct Entry {
    Mesh mesh;
    RowHandle row;
    /// For material(); 0 is none.
    std::uint32_t material;
  };

  DrawListState(const Family& family, std::shared_ptr<TableState> rows,
                const std::shared_ptr<LastingStore>& store);
  DrawListState(const DrawListState&) = delete;
  DrawListState& operator=(const DrawListState&) = delete;
  ~DrawListState();

  Result<RowHandle> insert(const Mesh& mesh, RowHandle row, const Material& material);
  Result<void> set(RowHandle draw, const Mesh& mesh, RowHandle row, const Material& material);
  Result<void> erase(RowHandle draw);
  Result<std::uint32_t> replace(const Material& before, const Material& after);

  [[nodiscard]] const RowStore& entries() const { return entries_; }
  /// Requires a place that exists.
  [[nodiscard]] Entry entry(std::uint32_t place) const {
    return detail::from_bytes<Entry>(entries_.value(place));
  }
  /// One more than the highest index of a material, and how many of those are in use.
  [[nodiscard]] std::size_t material_extent() const { return materials_.size(); }
  [[nodiscard]] std::uint32_t material_count() const {
    return static_cast<std::uint32_t>(material_indices_.size());
  }
  /// Empty for 0.
  [[nodiscard]] const Material& material(std::uint32_t index) const {
    return materials_[index].material;
  }

  /// Brings the pieces, and the CPU's side of `draws` and `links`, up to date with the edits and
  /// with the newest family.
  Result<void> compile();
  /// Fails with upload_pending, or with invalid_argument on another device.
  [[nodiscard]] Result<void> check_current(const Device& user) const;
  /// Why the indirect commands don't serve `program`; nothing if they do.
  [[nodiscard]] std::optional<std::string_view> obstacle(const Family& family,
                                                         const Family::Member& program) const;
  /// Whether the links and the pieces' materials do too.
  [[nodiscard]] bool is_compiled_for(const Family& family, const Family::Member& program) const;
  [[nodiscard]] const DrawPieces& pieces() const { return pieces_; }
  /// Whether instances number the links, and not the table's rows.
  [[nodiscard]] bool is_linked() const { return family_ && family_->table; }

  const std::shared_ptr<TableState> table;
  /// Rows of ListedDraw and of DrawLink, one for each place.
  const std::shared_ptr<TableState> draws;
  const std::shared_ptr<TableState> links;

 private:
  struct KnownMaterial {
    Material material;
    std::uint32_t uses = 0;
    /// As `family_` reads it; null until compile().
    const MaterialVersion* version = nullptr;
  };

  [[nodiscard]] Result<void> check(const Material& material) const;
  Result<Entry> hold(const Mesh& mesh, RowHandle row, const Material& material);
  void release(const Entry& entry);
  void follow(const std::shared_ptr<const Family>& newest);
  Result<void> compile(std::uint32_t place);
  [[nodiscard]] std::optional<DrawPieces::Draw> describe(std::uint32_t place) const;

  std::shared_ptr<Lineage> lineage_;
  /// What it was last compiled for; null if no program was left.
  std::shared_ptr<const Family> family_;
  RowStore entries_;
  std::vector<KnownMaterial> materials_{1};
  std::vector<std::uint32_t> free_materials_;
  std::unordered_map<const MaterialVersion*, std::uint32_t> material_indices_;
  DrawPieces pieces_;
};

}  // namespace ferry::vk
