#include "shader/extent.hpp"

namespace ferry::tool::shader {
namespace {

using Kind = ShaderType::Kind;

std::uint64_t data_in(const ShaderType& type) {
  if (type.kind == Kind::array) return type.count * data_in(type.element());
  if (type.kind != Kind::structure) return type.rows * type.columns * size_of(type.scalar);
  std::uint64_t bytes = 0;
  for (const ShaderMember& member : type.members) bytes += data_in(member.type);
  return bytes;
}

}  // namespace

std::uint64_t extent_of(const ShaderType& type) {
  const std::uint64_t stride = type.stride;
  if (type.kind == Kind::array) return stride * type.count;
  if (type.kind == Kind::matrix) return stride * (type.row_major ? type.rows : type.columns);
  if (type.kind != Kind::structure) return type.size();
  std::uint64_t end = 0;
  std::uint32_t last_offset = 0;
  for (const ShaderMember& member : type.members) {
    if (member.offset < last_offset) continue;
    last_offset = member.offset;
    end = member.offset + extent_of(member.type);
  }
  return end;
}

std::uint64_t padding_in(const ShaderType& type) { return extent_of(type) - data_in(type); }

const ShaderType& innermost(const ShaderType& type) {
  const ShaderType* inner = &type;
  while (inner->kind == Kind::array) inner = &inner->element();
  return *inner;
}

}  // namespace ferry::tool::shader
