#include "record/table_format.hpp"

#include <algorithm>
#include <cstring>

#include "message.hpp"

namespace ferry {
namespace {

Result<TableFormat> format_for_block(const Schema& schema, const Address& address,
                                     const HostType& type) {
  const auto index = schema.find_block(address, type);
  if (!index) return index.error();
  const Schema::Block& block = schema.blocks()[*index];
  const Resource& resource = schema.resource_of(block);
  if (block.copy.has_runtime_array()) {
    return fail(ErrorCode::unsupported, to_string(resource),
                " has a runtime array; to bind a table to it, leave it undeclared");
  }
  return TableFormat{&type, *resource.block, block.copy, block.copy.padded_size()};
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
  return TableFormat{&type, (*array)->element(), *std::move(copy), (*array)->stride};
}

}  // namespace

Result<TableFormat> TableFormat::packed(const Schema& schema, const TableSource& source) {
  const auto index = schema.find_resource(source.block.view());
  if (!index) return index.error();
  return schema.block_of(*index) ? format_for_block(schema, source.block.view(), *source.type)
                                 : format_for_array(schema.resources()[*index], *source.type);
}

void TableFormat::pack(std::byte* to, const RowStore& rows, std::uint32_t index) const {
  if (!rows.exists(index)) {
    std::memset(to, 0, stride);
  } else if (copy.is_verbatim() && host->size == stride) {
    std::memcpy(to, rows.value(index), stride);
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
              (*array)->stride == stride ? " and other members" : "");
}

}  // namespace ferry
