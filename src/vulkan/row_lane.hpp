#pragma once

#include <vector>

#include "vulkan/family_state.hpp"
#include "vulkan/table_state.hpp"

namespace ferry::vk {

/// The short cut for a loop over one table's rows, as DrawLane is for a loop over values. Such a
/// draw writes no data: it checks the row, and names it by its instance or its offset.
class RowLane {
 public:
  using Value = ferry::detail::Value;

  explicit RowLane(CommandWriter& writer) : writer_(writer) {}

  /// Opens it for more draws like the one that `state` just delivered, if they differ only in a
  /// row.
  void open(FamilyState& state, const Family::Member& program, std::span<const Value> arguments,
            const void* signature, bool merging);
  void close() { open_for_ = nullptr; }

  /// Returns false, with nothing recorded, if the general path must make this draw.
  bool draw(const Mesh& mesh, std::span<const Value> arguments, const void* signature);

 private:
  CommandWriter& writer_;
  const void* open_for_ = nullptr;
  std::size_t row_argument_ = 0;
  /// The bytes of the other arguments, which must repeat.
  std::vector<std::byte> others_;
  const TableWatch* bound_tables_ = nullptr;
  const TableState* table_ = nullptr;
  /// The id of its buffer. A table that is gone is never looked at, but its address may be reused.
  std::uint64_t page_ = 0;
  bool merging_ = false;
  std::size_t sets_ = 0;
  /// Null on the batch route.
  SetState* set_ = nullptr;
  Location location_;
};

}  // namespace ferry::vk
