#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "resources/backend.hpp"
#include "resources/row_store.hpp"

namespace ferry {

/// What the host asked a table to be.
struct TableSource {
  /// Without a `type`, it takes that of the block, or of the array's elements.
  static Result<TableSource> make(const Schema& schema, const Address& block, const HostType* type);

  OwnedAddress block;
  OwnedType type;
  /// Whether the type came from a block's shaders, so that a reload may add to it.
  bool follows_shaders = false;
  /// The block's defaults; empty if it has none.
  std::vector<std::byte> defaults = {};
};

/// How a table's rows are laid out on the GPU.
struct TableFormat {
  static Result<TableFormat> make(const ProgramLayout& layout, const DeviceTraits& traits,
                                  const TableSource& source);
  /// For a table of ferry's own, in std430.
  static TableFormat of(const HostType& type, const DeviceTraits& traits);

  /// Whether an offset, or the instance index, can select a row as that block. If not, a draw
  /// copies the row from the CPU.
  [[nodiscard]] bool serves_in_place(const ProgramLayout& layout, std::uint32_t block) const;

  [[nodiscard]] bool is_like(const TableFormat& other) const {
    return stride == other.stride && same_layout(row, other.row);
  }

  /// Copies a packed row. memcpy would write parts of a short one twice, which mapped memory takes
  /// far longer for.
  void copy_row(std::byte* to, const std::byte* from) const {
    if (stride % 16 == 0) return detail::copy_vectors(to, from, stride);
    std::memcpy(to, from, stride);
  }
  /// Writes one row; zeros if it was erased.
  void pack(std::byte* to, const RowStore& rows, std::uint32_t index) const;

  /// Fails with type_mismatch unless `resource` is an array of such rows.
  [[nodiscard]] Result<void> check_fits(const Resource& resource, std::string_view table) const;

  ShaderType row;
  CopyPlan copy;
  std::uint32_t stride;
  /// Rows past this many go into further buffers.
  std::uint32_t buffer_rows = 0;
  /// The id of the type that `copy` reads.
  std::uint64_t type = 0;
};

/// Fails with invalid_argument if a binding of `size` bytes can't give the runtime array that ends
/// `block` its true length. `least` is the binding's least size, and `what` names it.
Result<void> check_array_length(const DeviceTraits& traits, const ShaderType& block,
                                std::uint32_t size, std::uint32_t least, std::string_view what);

}  // namespace ferry
