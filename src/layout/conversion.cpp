#include "layout/conversion.hpp"

#include <ferry/layout/packing_rules.hpp>

#include <algorithm>
#include <cstring>

namespace ferry {
namespace {

bool is_floating(Scalar scalar) {
  return scalar == Scalar::f16 || scalar == Scalar::f32 || scalar == Scalar::f64;
}

/// Its components, columns, elements or members.
std::size_t count_parts(const HostType& type) {
  if (type.kind == HostType::Kind::scalar) return 1;
  return type.kind == HostType::Kind::structure ? type.fields.size() : type.count;
}

std::size_t count_numbers(const HostType& type) {
  if (type.kind == HostType::Kind::scalar) return 1;
  if (type.element != nullptr)
    return std::size_t{type.count} * std::max(type.rows, 1U) * count_numbers(*type.element);
  std::size_t count = 0;
  for (const HostField& field : type.fields) count += count_numbers(*field.type);
  return count;
}

struct PlacedNumber {
  const HostType* type;
  std::size_t offset;
};

/// Matrices count column after column, and a struct of x, y, z and w in that order.
PlacedNumber number_at(const HostType& type, std::size_t index, std::size_t offset = 0) {
  if (type.kind == HostType::Kind::scalar) return {&type, offset};
  if (type.kind == HostType::Kind::matrix) {
    const std::size_t column = index / type.rows;
    const std::size_t row = index % type.rows;
    return {type.element, offset + (type.row_major ? row : column) * type.stride +
                              (type.row_major ? column : row) * type.element->size};
  }
  if (type.element != nullptr) {
    const std::size_t each = count_numbers(*type.element);
    return number_at(*type.element, index % each, offset + index / each * type.element->size);
  }
  for (std::size_t i = 0;; ++i) {
    const HostField* named = detail::named_component(type, i);
    const HostField& field = named != nullptr ? *named : type.fields[i];
    const std::size_t count = count_numbers(*field.type);
    if (index < count) return number_at(*field.type, index, offset + field.offset);
    index -= count;
  }
}

bool goes_by_name(const HostType& first, const HostType& second) {
  return first.kind == HostType::Kind::structure && second.kind == HostType::Kind::structure &&
         (first.fields.size() != second.fields.size() || !detail::as_vector(first) ||
          !detail::as_vector(second));
}

bool is_flat(const HostType& type) {
  return type.kind == HostType::Kind::array && type.element->kind == HostType::Kind::scalar;
}

bool goes_by_element(const HostType& first, const HostType& second) {
  return first.kind == second.kind && first.element != nullptr &&
         first.kind >= HostType::Kind::array && is_flat(first) == is_flat(second);
}

const HostField* field_like(const HostType& type, const HostField& wanted) {
  const auto found = std::ranges::find(type.fields, wanted.shader_name, &HostField::shader_name);
  return found != type.fields.end() ? &*found : nullptr;
}

void convert_number(const HostType& to, std::byte* target, const HostType& from,
                    const std::byte* source) {
  const std::uint32_t bytes = size_of(from.scalar);
  std::uint64_t number = 0;
  std::memcpy(&number, source, bytes);
  if (is_signed_integer(from.scalar)) {
    const std::uint64_t sign = std::uint64_t{1} << (8 * bytes - 1);
    number = (number ^ sign) - sign;
  }
  if (to.scalar == Scalar::boolean) number = number != 0 ? 1 : 0;
  std::memcpy(target, &number, size_of(to.scalar));
}

}  // namespace

bool can_fill(const HostType& host, Scalar target) {
  if (host.kind != HostType::Kind::scalar) return false;
  if (is_floating(host.scalar) || is_floating(target)) return host.scalar == target;
  const bool any_sign = host.is_enum || host.scalar == Scalar::boolean;
  return size_of(host.scalar) <= size_of(target) &&
         (any_sign || is_signed_integer(host.scalar) == is_signed_integer(target));
}

bool can_fill(const HostType& given, const HostType& member) {
  if (given.kind == HostType::Kind::scalar && member.kind == HostType::Kind::scalar) {
    // Hosts without such types have only integers to give to a bool or an enum.
    return can_fill(given, member.scalar) ||
           (!is_floating(given.scalar) &&
            (member.scalar == Scalar::boolean ||
             (member.is_enum && size_of(given.scalar) <= size_of(member.scalar))));
  }
  if (goes_by_name(given, member)) {
    return std::ranges::all_of(member.fields, [&](const HostField& field) {
      const HostField* like = field_like(given, field);
      return like != nullptr && can_fill(*like->type, *field.type);
    });
  }
  if (goes_by_element(given, member))
    return given.count == member.count && can_fill(*given.element, *member.element);
  const std::size_t count = count_numbers(member);
  if (count == 0 || count != count_numbers(given) ||
      (!is_flat(given) && !is_flat(member) && count_parts(given) != count_parts(member)))
    return false;
  for (std::size_t i = 0; i < count; ++i) {
    if (!can_fill(*number_at(given, i).type, *number_at(member, i).type)) return false;
  }
  return true;
}

void convert(const HostType& to, std::byte* target, const HostType& from, const std::byte* source) {
  if (goes_by_name(to, from)) {
    for (const HostField& field : to.fields) {
      if (const HostField* like = field_like(from, field))
        convert(*field.type, target + field.offset, *like->type, source + like->offset);
    }
  } else if (goes_by_element(to, from)) {
    for (std::size_t i = 0; i < std::min(to.count, from.count); ++i) {
      convert(*to.element, target + i * to.element->size, *from.element,
              source + i * from.element->size);
    }
  } else if (const std::size_t count = count_numbers(to); count == count_numbers(from)) {
    for (std::size_t i = 0; i < count; ++i) {
      const PlacedNumber written = number_at(to, i);
      const PlacedNumber read = number_at(from, i);
      if (written.type->scalar == read.type->scalar ||
          !(is_floating(written.type->scalar) || is_floating(read.type->scalar)))
        convert_number(*written.type, target + written.offset, *read.type, source + read.offset);
    }
  }
}

std::uint32_t data_size(const HostType& type) {
  if (type.kind == HostType::Kind::scalar) return size_of(type.scalar);
  if (type.kind == HostType::Kind::matrix) {
    const PlacedNumber last = number_at(type, count_numbers(type) - 1);
    return static_cast<std::uint32_t>(last.offset) + size_of(last.type->scalar);
  }
  if (type.element != nullptr)
    return type.count == 0 ? 0 : (type.count - 1) * type.element->size + data_size(*type.element);
  std::uint32_t end = 0;
  for (const HostField& field : type.fields)
    end = std::max(end, field.offset + data_size(*field.type));
  return end;
}

}  // namespace ferry
