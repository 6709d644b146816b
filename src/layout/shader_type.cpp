#include <ferry/layout/shader_type.hpp>

#include <algorithm>
#include <array>
#include <tuple>

#include "message.hpp"

namespace ferry {
namespace {

struct ScalarNames {
  std::string_view alone;
  std::string_view prefix;  // of its vectors and matrices
};

constexpr std::array<ScalarNames, 12> scalar_names{{
    {"bool", "b"},
    {"int8_t", "i8"},
    {"uint8_t", "u8"},
    {"int16_t", "i16"},
    {"uint16_t", "u16"},
    {"float16_t", "f16"},
    {"int", "i"},
    {"uint", "u"},
    {"float", ""},
    {"int64_t", "i64"},
    {"uint64_t", "u64"},
    {"double", "d"},
}};

const ScalarNames& names_of(Scalar scalar) {
  return scalar_names[static_cast<std::size_t>(scalar)];
}

}  // namespace

std::string_view to_string(Scalar scalar) { return names_of(scalar).alone; }

const ShaderType& ShaderType::element() const { return members.front().type; }

std::uint32_t ShaderType::size() const {
  switch (kind) {
    case Kind::scalar:
    case Kind::vector:
      return rows * size_of(scalar);
    case Kind::matrix:
      return row_major ? (rows - 1) * stride + columns * size_of(scalar)
                       : (columns - 1) * stride + rows * size_of(scalar);
    case Kind::array:
      return count == 0 ? 0 : (count - 1) * stride + element().size();
    case Kind::structure:
      break;
  }
  std::uint32_t end = 0;
  for (const ShaderMember& member : members)
    end = std::max(end, member.offset + member.type.size());
  return end;
}

bool same_layout(const ShaderType& first, const ShaderType& second) {
  const auto traits = [](const ShaderType& type) {
    return std::tie(type.kind, type.scalar, type.rows, type.columns, type.row_major, type.stride,
                    type.count);
  };
  const auto same_member = [](const ShaderMember& one, const ShaderMember& other) {
    // Without a name, its place in the declaration says which member it is.
    const bool is_same =
        one.names.empty() || other.names.empty()
            ? one.rank == other.rank
            : std::ranges::find_first_of(one.names, other.names) != one.names.end();
    return one.offset == other.offset && is_same && same_layout(one.type, other.type);
  };
  return &first == &second || (traits(first) == traits(second) &&
                               std::ranges::equal(first.members, second.members, same_member));
}

std::string to_string(const ShaderType& type) {
  const std::string_view prefix = names_of(type.scalar).prefix;
  switch (type.kind) {
    case ShaderType::Kind::scalar:
      return text(to_string(type.scalar));
    case ShaderType::Kind::vector:
      return text(prefix, "vec", type.rows);
    case ShaderType::Kind::matrix:
      return text(prefix, "mat", type.columns,
                  type.rows == type.columns ? "" : text("x", type.rows));
    case ShaderType::Kind::array: {
      // The outermost length comes first.
      std::string lengths;
      const ShaderType* inner = &type;
      for (; inner->kind == ShaderType::Kind::array; inner = &inner->element())
        lengths += text("[", inner->count == 0 ? "" : text(inner->count), "]");
      return to_string(*inner) + lengths;
    }
    case ShaderType::Kind::structure:
      break;
  }
  return type.name.empty() ? "struct" : type.name;
}

}  // namespace ferry
