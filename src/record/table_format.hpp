#pragma once

#include <ferry/detail/row_store.hpp>
#include <ferry/layout/copy_plan.hpp>

#include "align.hpp"
#include "memory/block_value.hpp"
#include "plan/kept_address.hpp"
#include "plan/schema.hpp"

namespace ferry {

/// What the host asked a table to be.
struct TableSource {
  KeptAddress block;
  const HostType* type;
};

/// How a table's rows are laid out on the GPU.
struct TableFormat {
  /// For a family of any API.
  template <class Family>
  static Result<TableFormat> make(const Family& family, const TableSource& source) {
    auto format = packed(family.schema, source);
    const auto block = family.schema.find_block(source.block.view());
    if (!format || !block) return format;
    const auto& delivery = family.deliveries[*block];
    if (delivery.has_buffer()) format->stride = align_up(format->stride, delivery.alignment);
    if (delivery.in_record() && family.record->fields.size() == 1)
      format->stride = family.record->stride;
    return format;
  }

  /// Whether an offset, or the instance index, can select a row as that block.
  template <class Family>
  [[nodiscard]] bool serves_in_place(const Family& family, std::uint32_t block) const {
    const auto& delivery = family.deliveries[block];
    if (!same_layout(row, *family.schema.resource_of(family.schema.blocks()[block]).block))
      return false;
    if (delivery.has_buffer()) return stride % delivery.alignment == 0 && stride >= delivery.size;
    return delivery.in_record() && family.record->fields.size() == 1 &&
           stride == family.record->stride;
  }

  [[nodiscard]] bool is_like(const TableFormat& other) const {
    return stride == other.stride && same_layout(row, other.row);
  }
  /// Writes one row; zeros if it was erased.
  void pack(std::byte* to, const RowStore& rows, std::uint32_t index) const;
  /// Fails with type_mismatch unless `resource` is an array of such rows.
  [[nodiscard]] Result<void> check_fits(const Resource& resource, std::string_view table) const;

  const HostType* host;
  ShaderType row;
  CopyPlan copy;
  std::uint32_t stride;

 private:
  /// With the least stride.
  static Result<TableFormat> packed(const Schema& schema, const TableSource& source);
};

}  // namespace ferry
