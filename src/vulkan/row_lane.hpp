#pragma once

#include <vector>

#include "vulkan/material_switch.hpp"
#include "vulkan/table_state.hpp"

namespace ferry::vk {

/// The short cut for a loop over one table's rows, as DrawLane is for a loop over values. Such a
/// draw copies no value: it checks the row, and names it by its instance, a link or its offset.
class RowLane {
 public:
  using Value = ferry::detail::Value;

  RowLane(CommandWriter& writer, FramePages& pages) : writer_(writer), pages_(pages) {}

  /// Opens it for more draws like the one that `state` just delivered, if they differ only in a
  /// row and a material.
  void open(FamilyState& state, const Family::Member& program, std::span<const Value> arguments,
            const void* signature, bool merging);
  void close() { open_for_ = nullptr; }

  /// Returns false, with nothing drawn, if the general path must make this draw.
  bool draw(const Mesh& mesh, std::span<const Value> arguments, const void* signature);

 private:
  [[nodiscard]] bool may_vary(std::size_t argument) const {
    return argument == row_argument_ || argument == materials_.argument();
  }

  CommandWriter& writer_;
  FramePages& pages_;
  const void* open_for_ = nullptr;
  std::size_t row_argument_ = 0;
  MaterialSwitch materials_;
  /// The bytes of the other arguments, which must repeat.
  std::vector<std::byte> others_;
  const TableWatch* bound_tables_ = nullptr;
  const TableState* table_ = nullptr;
  /// The id of its buffer. A table that is gone is never looked at, but its address may be reused.
  std::uint64_t page_ = 0;
  /// Nothing unless draws are linked.
  std::optional<std::uint32_t> material_row_;
  bool merging_ = false;
  std::size_t sets_ = 0;
  /// Null on the batch route.
  SetState* set_ = nullptr;
  Location location_;
};

}  // namespace ferry::vk
