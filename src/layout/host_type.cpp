#include <ferry/layout/host_type.hpp>
#include <ferry/layout/shader_type.hpp>

#include "message.hpp"

namespace ferry {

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
    case HostType::Kind::bytes:
    case HostType::Kind::stored:
      break;
  }
  return text(type.name);
}

}  // namespace ferry
