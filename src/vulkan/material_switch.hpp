#pragma once

#include "vulkan/family_state.hpp"

namespace ferry::vk {

/// Lets a lane go on when only a draw's material changes, if that takes no more than another row
/// of the material table and one bind.
class MaterialSwitch {
 public:
  using Value = ferry::detail::Value;

  /// For more draws like the one that `state` just delivered.
  void open(FamilyState& state, const Family::Member& program, std::span<const Value> arguments);

  /// The argument that is a material, if it may change.
  [[nodiscard]] const std::optional<std::size_t>& argument() const { return argument_; }
  /// If materials that need nothing but their rows may take the place of the first: where those
  /// are.
  [[nodiscard]] const MaterialTable::View* table_alone() const {
    return argument_ && !has_set_ ? table_ : nullptr;
  }

  /// The version to draw with; null if the general path must. Requires an argument().
  [[nodiscard]] const MaterialVersion* accept(std::span<const Value> arguments) const;
  /// These two take what accept() gave.
  void bind(const MaterialVersion& version, CommandWriter& writer) const {
    if (set_ != nullptr) set_->bind(version.shortcut.set, writer);
  }
  [[nodiscard]] std::uint32_t row_of(const MaterialVersion& version) const {
    return table_ != nullptr ? version.shortcut.row_index : fixed_row_;
  }

 private:
  std::optional<std::size_t> argument_;
  const Family* family_ = nullptr;
  /// The parts of the first material, which the others must have too.
  bool has_row_ = false;
  bool has_set_ = false;
  std::uint32_t set_number_ = 0;
  /// Null unless draws take their materials' own rows.
  const MaterialTable::View* table_ = nullptr;
  /// Null if the program does not read that set.
  SetState* set_ = nullptr;
  std::uint32_t fixed_row_ = 0;
};

}  // namespace ferry::vk
