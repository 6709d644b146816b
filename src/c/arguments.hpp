// Turns the C API's arguments into the core's, and the core's results into codes and messages.
#pragma once

#include <ferry/memory/options.hpp>

#include <optional>
#include <span>
#include <string_view>
#include <type_traits>

#include "c/handles.hpp"
#include "message.hpp"

namespace ferry::c {

/// Fills in `out`, unless that is null, and returns the code.
FerryResult report(const Error& error, FerryError* out);

template <class T>
FerryResult report(const Result<T>& result, FerryError* out) {
  return result ? FerryResult{FERRY_SUCCESS} : report(result.error(), out);
}

inline Result<void> first_failure(std::initializer_list<Result<void>> results) {
  for (const Result<void>& result : results) {
    if (!result) return result;
  }
  return {};
}

/// The handle that was made, or else null.
template <class Handle>
Handle* handle_or_report(const Result<Handle*>& made, FerryError* out) {
  if (made) return *made;
  report(made.error(), out);
  return nullptr;
}

/// The error of a `call` whose argument `what` is null, or is a handle of the other graphics API.
Error lacks(const char* call, std::string_view what);

/// Reports that error, for a call that returns a handle.
inline std::nullptr_t no_handle(const char* call, std::string_view what, FerryError* out) {
  report(lacks(call, what), out);
  return nullptr;
}

/// The error for an enumeration's `value` that ferry.h does not have.
Error unknown(const char* type, std::uint32_t value);

inline std::string_view text_of(const char* text) { return text != nullptr ? text : ""; }

inline bool is_null(FerryAddress where) { return where.id == nullptr && where.path == nullptr; }

inline Address address_of(FerryAddress where) {
  return where.id != nullptr ? Address(where.id->id) : Address(text_of(where.path));
}

inline Mesh mesh_of(FerryMesh mesh) {
  return {
      mesh.count, mesh.first, mesh.vertex_offset,
      mesh.source <= FERRY_TASKS ? static_cast<Mesh::Source>(mesh.source) : Mesh::Source::vertices};
}

FERRY_DETAIL_INLINE Bytes bytes_of(const FerryId& block, const void* bytes, std::size_t size) {
  return {block.id, {static_cast<const std::byte*>(bytes), size}};
}

inline RowHandle row_of(FerryRow row) { return {row.index, row.generation, row.owner}; }

inline Type type_of(const FerryType* type) { return type != nullptr ? type->type : Type(); }

/// The array type of `count` numbers or bytes at `data`. It points only to constants.
Result<HostType> value_type(FerryScalar scalar, const void* data, std::size_t count);

/// Returns `use(address, value)` for the numbers or bytes at `data`, unless the arguments are bad.
template <class Use>
Result<void> with_value(FerryAddress where, FerryScalar scalar, const void* data, std::size_t count,
                        Use use) {
  if (is_null(where))
    return Error{ErrorCode::invalid_argument, "a value's address has no path and no id"};
  const Address address = address_of(where);
  const auto type = value_type(scalar, data, count);
  if (!type) return within(type.error(), "'", address.name, "'");
  return use(address, detail::Value{&*type, data});
}

Result<Frequency> frequency_of(FerryFrequency frequency);
Result<DrawnBy> drawn_by_of(FerryDrawnBy drawn_by);
Result<BlockDeclaration> block_of(const FerryBlock& block);
Result<ResourceKind> kind_of(FerryResourceKind kind);
FerryResourceKind c_kind_of(ResourceKind kind);

/// The error for an array named `what` that is null, although its length is not 0.
Error null_array(const char* what, std::size_t count);

/// Appends `convert(item)`, which may be a Result, for each of a C array's items.
template <class Converted, class Item, class Convert>
Result<void> append_each(std::vector<Converted>& all, const char* what, const Item* items,
                         std::size_t count, Convert convert) {
  if (items == nullptr && count != 0) return null_array(what, count);
  for (const Item& item : std::span(items, count)) {
    Result<Converted> converted = convert(item);
    if (!converted) return converted.error();
    all.push_back(*std::move(converted));
  }
  return {};
}

/// Either API's Options, with what the two have in common.
template <class Options>
Options options_of(const FerryContextOptions& given) {
  Options options;
  if (given.budget_bytes != 0) options.memory.budget_bytes = given.budget_bytes;
  if (given.route_rules != nullptr) options.route_rules = given.route_rules;
  if (given.log != nullptr) {
    options.log = [log = given.log, user = given.log_user](std::string_view line) {
      log(user, std::string(line).c_str());
    };
  }
  return options;
}

}  // namespace ferry::c
