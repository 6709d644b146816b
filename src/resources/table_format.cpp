#include "resources/table_format.hpp"

#include <ferry/layout/packing.hpp>

#include <algorithm>
#include <cstring>

#include "align.hpp"
#include "message.hpp"

namespace ferry {
namespace {

Result<TableFormat> format_for_block(const Schema& schema, const TableSource& source) {
  const Address address = source.block.view();
  const auto index = source.follows_shaders ? schema.find_block(address)
                                            : schema.find_block(address, *source.type);
  if (!index) return index.error();
  const Schema::Block& block = schema.blocks()[*index];
  const Resource& resource = schema.resource_of(block);
  if (block.copy.has_runtime_array()) {
    return fail(ErrorCode::unsupported, to_string(resource),
                " has a runtime array; to bind a table to it, leave it undeclared");
  }
  auto copy = same_type(*source.type, *block.type)
                  ? block.copy
                  : CopyPlan::match(*source.type, block.block, CopyPlan::Missing::zero);
  if (!copy) return within(copy.error(), to_string(resource));
  return TableFormat{block.block, *std::move(copy), block.copy.padded_size()};
}

Result<const ShaderType*> only_runtime_array(const Resource& resource) {
  if (resource.conflict) return *resource.conflict;
  if (resource.kind == ResourceKind::storage_block && resource.block && resource.count == 1 &&
      resource.block->members.size() == 1) {
    const ShaderMember& only = resource.block->members.front();
    if (only.offset == 0 && only.type.kind == ShaderType::Kind::array && only.type.count == 0)
      return &only.type;
  }
  return fail(ErrorCode::type_mismatch, to_string(resource),
              " can't take a table: it is neither a declared block, for rows to fill, nor a "
              "storage block that is one runtime array");
}

Result<TableFormat> format_for_array(const Resource& resource, const HostType& type) {
  const auto array = only_runtime_array(resource);
  if (!array) return array.error();
  auto copy = CopyPlan::match(type, (*array)->element());
  if (!copy) return within(copy.error(), to_string(resource));
  if (copy->has_runtime_array() || (*array)->stride < std::max(copy->fixed_size(), 1U)) {
    return fail(ErrorCode::invalid_shader, "the elements of ", to_string(resource), " overlap");
  }
  return TableFormat{(*array)->element(), *std::move(copy), (*array)->stride};
}

}  // namespace

Result<TableSource> TableSource::make(const Schema& schema, const Address& block,
                                      const HostType* type) {
  const auto resource = schema.find_resource(block);
  if (!resource) return resource.error();
  TableSource source{OwnedAddress(block), type != nullptr ? own(*type) : nullptr};
  if (const auto id = schema.block_of(*resource)) {
    const Schema::Block& declared = schema.blocks()[*id];
    source.defaults = declared.defaults;
    source.follows_shaders = type == nullptr && declared.members;
    if (type == nullptr) source.type = declared.type;
  } else if (type == nullptr) {
    const auto array = only_runtime_array(schema.resources()[*resource]);
    if (!array) return array.error();
    source.type = own(*host_type_of(**array)->element);
  }
  return source;
}

Result<TableFormat> TableFormat::make(const ProgramLayout& layout, const DeviceTraits& traits,
                                      const TableSource& source) {
  const Schema& schema = layout.schema;
  const auto resource = schema.find_resource(source.block.view());
  if (!resource) return resource.error();
  const auto block = schema.block_of(*resource);
  auto format = block ? format_for_block(schema, source)
                      : format_for_array(schema.resources()[*resource], *source.type);
  if (!format) return format;
  if (block) {
    const BlockLayout& home = layout.blocks[*block];
    if (home.home == BlockLayout::Home::buffer)
      format->stride = align_up(format->stride, home.alignment);
    if (home.home == BlockLayout::Home::record && layout.record->fields.size() == 1)
      format->stride = layout.record->stride;
  }
  if (format->stride % traits.size_multiple != 0 || format->stride > traits.largest_page) {
    return fail(ErrorCode::unsupported, to_string(schema.resources()[*resource]), " has rows of ",
                format->stride, " bytes, and the device copies multiples of ", traits.size_multiple,
                " up to ", traits.largest_page);
  }
  format->buffer_rows = traits.largest_page / format->stride;
  format->type = id_of(*source.type);
  return format;
}

TableFormat TableFormat::of(const HostType& type, const DeviceTraits& traits) {
  const ShaderType row = *lay_out(type, Packing::std430);
  return {row, *CopyPlan::match(type, row), type.size, traits.largest_page / type.size};
}

bool TableFormat::serves_in_place(const ProgramLayout& layout, std::uint32_t block) const {
  const BlockLayout& home = layout.blocks[block];
  if (home.is_writable ||
      !same_layout(row, *layout.schema.resource_of(layout.schema.blocks()[block]).block))
    return false;
  if (home.home == BlockLayout::Home::buffer)
    return stride % home.alignment == 0 && stride >= home.size;
  return home.home == BlockLayout::Home::record && layout.record->fields.size() == 1 &&
         stride == layout.record->stride;
}

void TableFormat::pack(std::byte* to, const RowStore& rows, std::uint32_t index) const {
  if (!rows.exists(index)) {
    std::memset(to, 0, stride);
  } else if (copy.is_verbatim() && rows.value_size() == stride) {
    copy_row(to, rows.value(index));
  } else if (stride >= copy.padded_size()) {
    copy.pack_padded(to, rows.value(index));
  } else {
    copy.pack(to, rows.value(index));
  }
}

Result<void> TableFormat::check_fits(const Resource& resource, std::string_view table) const {
  const auto array = only_runtime_array(resource);
  if (!array) return array.error();
  if ((*array)->stride == stride && same_layout((*array)->element(), row)) return {};
  return fail(ErrorCode::type_mismatch, to_string(resource), " has ", to_string(**array),
              " with a stride of ", (*array)->stride, ", but table '", table, "' has rows of ",
              to_string(row), " with a stride of ", stride,
              (*array)->stride == stride ? " and other members" : "",
              ". A block's rows are std140 in GLSL, and block_rows() on WebGPU");
}

Result<void> check_array_length(const DeviceTraits& traits, const ShaderType& block,
                                std::uint32_t size, std::uint32_t least, std::string_view what) {
  const std::uint32_t offset = block.members.back().offset;
  const std::uint32_t stride = block.members.back().type.stride;
  if (size % traits.size_multiple != 0) {
    return fail(ErrorCode::invalid_argument, "the runtime array of '", what, "' has ",
                (size - offset) / stride, " elements of ", stride,
                " bytes, and the device binds only multiples of ", traits.size_multiple,
                " bytes. Pad it, and pass the count apart");
  }
  if (!traits.binds_empty_arrays && size < least) {
    return fail(ErrorCode::invalid_argument, "the runtime array of '", what,
                "' is too short: WebGPU binds at least ", (least - offset + stride - 1) / stride,
                " element(s) here. Pad it, and pass the count apart");
  }
  // No binding has a size of 0, so the shader may find an element in the least that one can have.
  if (size != 0 && traits.range_rounding == 1) return {};
  const std::uint32_t count = (size - offset) / stride;
  const auto seen = (align_up(std::max(size, 1U), traits.range_rounding) - offset) / stride;
  if (seen != count) {
    return fail(ErrorCode::invalid_argument, "the runtime array of '", what, "' ",
                count == 0 ? "is empty" : text("has ", count, " elements"),
                ", but on this device the shortest binding for that holds ", seen, " of ", stride,
                " byte(s) each. Pad it, and pass the count apart");
  }
  return {};
}

}  // namespace ferry
