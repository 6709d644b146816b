#include <ferry/layout/host_type.hpp>
#include <ferry/layout/shader_type.hpp>

#include <algorithm>
#include <tuple>

#include "message.hpp"

namespace ferry {
namespace {

auto own_traits(const HostType& type) {
  return std::tie(type.kind, type.size, type.scalar, type.is_enum, type.count, type.rows,
                  type.stride, type.row_major, type.name);
}

bool same_field(const HostField& first, const HostField& second) {
  return first.offset == second.offset && first.shader_name == second.shader_name &&
         same_type(*first.type, *second.type);
}

}  // namespace

bool same_type(const HostType& first, const HostType& second) {
  if (&first == &second) return true;
  if (own_traits(first) != own_traits(second)) return false;
  if (first.element != nullptr) return same_type(*first.element, *second.element);
  return std::ranges::equal(first.fields, second.fields, same_field);
}

std::string to_string(const HostType& type) {
  switch (type.kind) {
    case HostType::Kind::scalar:
      return text(type.is_enum ? "enum of " : "", to_string(type.scalar));
    case HostType::Kind::vector:
      return to_string(ShaderType{
          .kind = ShaderType::Kind::vector, .scalar = type.element->scalar, .rows = type.count});
    case HostType::Kind::matrix:
      return to_string(ShaderType{.kind = ShaderType::Kind::matrix,
                                  .scalar = type.element->scalar,
                                  .rows = type.rows,
                                  .columns = type.count});
    case HostType::Kind::array: {
      std::string lengths;
      const HostType* inner = &type;
      for (; inner->kind == HostType::Kind::array; inner = inner->element)
        lengths += text("[", inner->count, "]");
      return to_string(*inner) + lengths;
    }
    case HostType::Kind::sequence:
      return text("span of ", to_string(*type.element));
    case HostType::Kind::structure:
    case HostType::Kind::material:
    case HostType::Kind::row:
      break;
  }
  return text(type.name);
}

}  // namespace ferry
