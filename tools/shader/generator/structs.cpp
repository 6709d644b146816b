#include "shader/generator/structs.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "shader/generator/names.hpp"
#include "shader/generator/round_up.hpp"
#include "shader/generator/text.hpp"

namespace ferry::tool::shader {
namespace {

using Kind = ShaderType::Kind;

constexpr std::string_view helpers = "ferry::generated::";

std::string_view name_of(Scalar scalar) {
  constexpr std::array<std::string_view, 12> names{
      "bool",         "std::int8_t",   "std::uint8_t",
      "std::int16_t", "std::uint16_t", "ferry::generated::Half",
      "std::int32_t", "std::uint32_t", "float",
      "std::int64_t", "std::uint64_t", "double"};
  return names[static_cast<std::size_t>(scalar)];
}

/// As in std430, up to 16. A struct that is padded to it mostly fills its stride in an array.
std::uint32_t usual_alignment(const ShaderType& type) {
  std::uint32_t widest = size_of(type.scalar) * (type.rows == 3 ? 4 : type.rows);
  if (type.kind == Kind::array || type.kind == Kind::structure) widest = 1;
  for (const ShaderMember& member : type.members) {
    widest = std::max(widest, usual_alignment(member.type));
  }
  return std::min(widest, 16U);
}

void require_aligned(std::string_view what, std::uint64_t bytes, std::uint32_t alignment) {
  if (bytes % alignment == 0) return;
  throw std::runtime_error(
      text(what, " of ", bytes, " misaligns numbers of ", alignment, " bytes"));
}

/// The name of the struct in an array, or in an array of arrays, of it; or nothing.
std::string_view struct_in(const ShaderType& type) {
  return type.kind == Kind::array ? struct_in(type.element()) : type.name;
}

/// Gives each field a name of its own, which no type in the struct has: C++ lets no member change
/// what a name means there.
void name_fields(Struct& made) {
  std::set<std::string> taken{made.name};
  for (const Field& field : made.fields) taken.insert(field.struct_name);
  const auto is_free = [&](const std::string& name) { return taken.insert(name).second; };
  // Names that need no change come first, so that a changed one can't take theirs.
  for (Field& field : made.fields) {
    const bool keeps = identifier(field.shader_name, "m") == field.shader_name;
    if (keeps && is_free(field.shader_name)) field.name = field.shader_name;
  }
  for (Field& field : made.fields) {
    if (!field.name.empty()) continue;
    field.name = identifier(field.shader_name, text("m", field.place));
    if (is_free(field.name)) continue;
    field.name = with_suffix(field.name, "");
    while (!is_free(field.name)) field.name = with_suffix(field.name, text("at", field.offset));
  }
}

}  // namespace

std::vector<std::size_t> places_of(const ShaderType& structure) {
  std::multimap<std::uint32_t, std::size_t> by_rank;  // keeps equal ranks as they come
  for (const ShaderMember& member : structure.members) by_rank.emplace(member.rank, by_rank.size());
  std::vector<std::size_t> places(by_rank.size());
  std::size_t next = 0;
  for (const auto& [rank, index] : by_rank) places[index] = next++;
  return places;
}

Struct& Structs::add_block(const Resource& block, const std::string& source) {
  source_ = source;
  std::string spare = text("Block", block.slot.set, "_", block.slot.binding);
  if (block.slot == push_slot) spare = "PushBlock";
  if (!block.names.empty()) spare = identifier(block.names.front(), spare);
  return structure(*block.block, {round_up(block.block->size(), 16), spare}, true);
}

Structs::CppType Structs::translate(const ShaderType& type, const Place& place) {
  const std::string_view scalar = name_of(type.scalar);
  const std::uint32_t alignment = size_of(type.scalar);
  switch (type.kind) {
    case Kind::scalar:
      return {text(scalar), type.size(), alignment};
    case Kind::vector:
      return {text(helpers, "Vector<", scalar, ", ", type.rows, ">"), type.size(), alignment};
    case Kind::matrix:
      require_aligned("a stride", type.stride, alignment);
      return {text(helpers, "Matrix<", scalar, ", ", type.columns, ", ", type.rows, ", ",
                   type.stride, type.row_major ? ", true>" : ">"),
              type.size(), alignment};
    case Kind::array:
      return array(type, place);
    case Kind::structure:
      break;
  }
  const Struct& made = structure(type, place, false);
  return {made.name, made.size, made.alignment, made.name};
}

Structs::CppType Structs::array(const ShaderType& type, const Place& place) {
  if (type.count == 0) throw std::runtime_error("only the block itself may end in a runtime array");
  const std::uint64_t last = std::uint64_t{type.stride} * (type.count - 1);
  const CppType element = translate(
      type.element(), {std::min<std::uint64_t>(type.stride, place.room - last), place.spare_name});
  if (type.count > 1) require_aligned("a stride", type.stride, element.alignment);
  const std::uint64_t size = last + element.size;
  if (type.count == 1 || element.size == type.stride) {
    return {text("std::array<", element.name, ", ", type.count, ">"), size, element.alignment,
            element.struct_name};
  }
  return {text(helpers, "Strided<", element.name, ", ", type.count, ", ", type.stride, ">"), size,
          element.alignment, element.struct_name};
}

Struct& Structs::structure(const ShaderType& type, const Place& place, bool is_block) {
  if (type.members.empty() && !is_block) throw std::runtime_error("a struct in it holds no data");
  Struct made{.name = identifier(type.name, place.spare_name)};
  // DXC names a structured buffer after its element.
  const auto has_own_name = [&](const auto& member) { return struct_in(member.type) == type.name; };
  if (is_block && !type.name.empty() && std::ranges::any_of(type.members, has_own_name)) {
    made.name = identifier(type.name + "Block", made.name);
  }
  std::uint64_t room = place.room;
  const std::vector<std::size_t> places = places_of(type);
  for (std::size_t index = 0; index < type.members.size(); ++index) {
    const ShaderMember& member = type.members[index];
    const bool is_last = index + 1 == type.members.size();
    Field field{.shader_name = member.names.empty() ? "" : member.names.front(),
                .place = places[index],
                .offset = member.offset};
    const Place inner{
        (is_last ? room : type.members[index + 1].offset) - member.offset,
        with_suffix(made.name, identifier(field.shader_name, text("m", field.place)))};
    if (is_block && member.type.kind == Kind::array && member.type.count == 0) {
      const std::uint32_t stride = field.runtime_stride = member.type.stride;
      const CppType element = translate(member.type.element(), {stride, inner.spare_name});
      require_aligned("a stride", stride, element.alignment);
      field.element_type = element.size == stride
                               ? element.name
                               : text(helpers, "Padded<", element.name, ", ", stride, ">");
      field.type = text("std::span<const ", field.element_type, ">");
      field.struct_name = element.struct_name;
      room = member.offset;
    } else {
      const CppType cpp = translate(member.type, inner);
      require_aligned("an offset", member.offset, cpp.alignment);
      made.alignment = std::max(made.alignment, cpp.alignment);
      field.type = cpp.name;
      field.size = cpp.size;
      if (cpp.size % cpp.alignment != 0) field.alignment_lost = cpp.alignment;
      field.struct_name = cpp.struct_name;
    }
    made.size = field.offset + field.size;
    made.fields.push_back(std::move(field));
  }
  for (const std::uint32_t alignment : {usual_alignment(type), made.alignment}) {
    if (round_up(made.size, alignment) <= room) made.size = round_up(made.size, alignment);
  }
  return keep(std::move(made));
}

Struct& Structs::keep(Struct made) {
  std::string layout = text(made.name, " ", made.size);
  for (const Field& field : made.fields) {
    layout += text(" ", field.type, literal(field.shader_name), field.offset, "#", field.place);
  }
  const auto [known, is_new] = by_layout_.try_emplace(layout, structs_.size());
  if (!is_new) return structs_[known->second];

  const std::string own_name = with_suffix(made.name, source_);
  if (names_.contains(made.name)) made.name = own_name;
  if (names_.contains(made.name)) made.name = with_suffix(own_name, text("v", structs_.size()));
  while (!names_.insert(made.name).second) made.name = with_suffix(made.name, "v");

  name_fields(made);
  return structs_.emplace_back(std::move(made));
}

}  // namespace ferry::tool::shader
