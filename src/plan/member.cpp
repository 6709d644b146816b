#include "plan/member.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <vector>

#include "layout/conversion.hpp"
#include "layout/nearest_name.hpp"
#include "layout/owned_type.hpp"
#include "message.hpp"

namespace ferry {
namespace {

Error no_such_member(const HostType& parent, std::string_view path, std::string_view name) {
  if (parent.kind != HostType::Kind::structure) {
    return fail(ErrorCode::not_found, "'", path, "' is a ", to_string(parent),
                ", which has no member '", name, "'");
  }
  std::vector<std::string_view> names;
  std::string list;
  for (const HostField& field : parent.fields)
    list += text(list.empty() ? "" : ", ", names.emplace_back(field.shader_name));
  return fail(ErrorCode::not_found, "'", path, "' has no member '", name, "'; it has ", list,
              nearest_name(name, names));
}

/// `rest` starts with '[', and loses the index that it returns.
Result<std::uint32_t> take_index(const HostType& parent, std::string_view path,
                                 std::string_view& rest) {
  const std::size_t close = std::min(rest.find(']'), rest.size());
  const std::string_view digits = rest.substr(1, close - 1);
  std::uint32_t index = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), index);
  const bool is_number = error == std::errc() && end == digits.data() + digits.size();
  if (parent.kind != HostType::Kind::array && parent.kind != HostType::Kind::vector) {
    return fail(ErrorCode::type_mismatch, "'", path, "' is a ", to_string(parent),
                ", and only an array or a vector takes an index");
  }
  if (close == rest.size() || !is_number || index >= parent.count) {
    return fail(ErrorCode::invalid_argument, "'", path, "' takes an index from [0] to [",
                parent.count - 1, "], and was given '", rest.substr(0, close + 1), "'");
  }
  rest.remove_prefix(close + 1);
  return index;
}

/// Whether `type` is what a reload made of `older`.
bool has_all_of(const HostType& type, const HostType& older) {
  if (type.kind != older.kind) return false;
  if (type.kind == HostType::Kind::array)
    return type.count >= older.count && has_all_of(*type.element, *older.element);
  if (type.kind != HostType::Kind::structure) return can_fill(older, type);
  return std::ranges::all_of(older.fields, [&](const HostField& field) {
    const auto like = std::ranges::find(type.fields, field.shader_name, &HostField::shader_name);
    return like != type.fields.end() && has_all_of(*like->type, *field.type);
  });
}

}  // namespace

FixedValue::FixedValue(const detail::Value& value)
    : type(*value.type), data(static_cast<const std::byte*>(value.data)) {
  if (type.kind != HostType::Kind::sequence) return;
  const Items items = type.items(data);
  // No member is longer than this, so a longer sequence is refused all the same.
  const auto count = static_cast<std::uint32_t>(
      std::min<std::size_t>(items.count, UINT32_MAX / type.element->size));
  type = {.kind = HostType::Kind::array,
          .size = count * type.element->size,
          .count = count,
          .element = type.element};
  data = static_cast<const std::byte*>(items.data);
}

Result<Member> Member::find(const HostType& block, const Address& where, std::size_t root_length) {
  const HostType* type = &block;
  std::uint32_t offset = 0;
  for (std::string_view rest = where.name.substr(root_length); !rest.empty();) {
    const std::string_view path = where.name.substr(0, where.name.size() - rest.size());
    if (rest.front() == '[') {
      const auto index = take_index(*type, path, rest);
      if (!index) return index.error();
      type = type->element;
      offset += *index * type->size;
      continue;
    }
    const std::size_t end = std::min(rest.find_first_of(".[", 1), rest.size());
    const std::string_view name = rest.front() == '.' ? rest.substr(1, end - 1) : rest;
    const auto field = std::ranges::find(type->fields, name, &HostField::shader_name);
    if (rest.front() != '.' || field == type->fields.end())
      return no_such_member(*type, path, name);
    type = field->type;
    offset += field->offset;
    rest.remove_prefix(end);
  }
  return Member(where, *type, offset, root_length == where.name.size());
}

Result<const HostType*> Member::layout_of(const FixedValue& given) const {
  if (!is_bytes(given.type)) {
    // A C++ type fills only the blocks that were declared with it.
    const bool is_allowed =
        !is_whole_ || is_built(*type_) || is_built(given.type) || same_type(*type_, given.type);
    if (is_allowed && can_fill(given.type, *type_)) return &given.type;
    return fail(ErrorCode::type_mismatch, "'", where_->name, "' is a ", to_string(*type_),
                ", but was given a ", to_string(given.type));
  }
  const HostType* own = takes_own_bytes() ? type_ : where_->id->type();
  if (own != type_ && !has_all_of(*type_, *own) && !has_all_of(*own, *type_)) {
    return fail(ErrorCode::type_mismatch, "'", where_->name,
                "' has another type here than in the layout that its id was found in");
  }
  if (given.type.size < data_size(*own) || given.type.size >= std::uint64_t{own->size} + 16) {
    return fail(ErrorCode::type_mismatch, "'", where_->name, "' is a ", to_string(*own), " of ",
                own->size, " bytes, but was given ", given.type.size);
  }
  return own;
}

bool Member::leaves_out(const detail::Value& given) const {
  const HostType* element = type_;
  while (element->kind == HostType::Kind::array) element = element->element;
  if (element->kind != HostType::Kind::structure) return false;
  const FixedValue fixed(given);
  if (!is_bytes(fixed.type)) return !has_all_of(*type_, fixed.type);
  return !takes_own_bytes() && !has_all_of(*type_, *where_->id->type());
}

Result<void> Member::check(const detail::Value& given) const {
  const auto from = layout_of(FixedValue(given));
  return from ? Result<void>() : from.error();
}

Result<void> Member::write(std::byte* value, const detail::Value& given) const {
  const FixedValue fixed(given);
  const auto from = layout_of(fixed);
  if (!from) return from.error();
  if (is_whole_ && *from == type_ && fixed.type.size >= type_->size) {
    std::memcpy(value, fixed.data, type_->size);
  } else {
    convert(*type_, value + offset_, **from, fixed.data);
  }
  return {};
}

Result<void> Member::read(const std::byte* value, const detail::Value& wanted) const {
  const FixedValue fixed(wanted);
  const auto to = layout_of(fixed);
  if (!to) return to.error();
  convert(**to, const_cast<std::byte*>(fixed.data), *type_, value + offset_);
  return {};
}

}  // namespace ferry
