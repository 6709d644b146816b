#include "view/member_shader.hpp"

#include <array>
#include <set>
#include <stdexcept>

#include <fmt/core.h>

#include "host/failure.hpp"
#include "shader/glsl.hpp"

namespace ferry::tool::view {
namespace {

using Kind = ShaderType::Kind;

/// GLSL for types, as reflection found them.
struct Declarations {
  std::string structs;
  std::set<std::string> declared;
  bool row_major = false;

  std::string of(const ShaderMember& member) {
    std::string lengths;
    const ShaderType* type = &member.type;
    for (; type->kind == Kind::array; type = &type->element()) {
      lengths += type->count == 0 ? "[]" : fmt::format("[{}]", type->count);
    }
    row_major = row_major || type->row_major;
    if (type->kind == Kind::structure && declared.insert(type->name).second) {
      std::string body;
      for (const ShaderMember& inner : type->members) body += of(inner);
      structs += fmt::format("struct {} {{ {}}};\n", type->name, body);
    }
    return fmt::format("{} {}{}; ", to_string(*type), name_of(member), lengths);
  }
};

std::string block_declaration(const Member& member, std::string_view packing) {
  const Resource& block = *member.resource;
  Declarations types;
  const std::string root = types.of(*member.root);
  return fmt::format(
      "{}layout({}, {}) {} FerryShown {{ layout(offset = {}, {}) {}}} ferry_shown;\n",
      types.structs,
      block.slot == push_slot
          ? "push_constant"
          : fmt::format("set = {}, binding = {}", block.slot.set, block.slot.binding),
      packing, block.kind == ResourceKind::storage_block ? "readonly buffer" : "uniform",
      member.root->offset, types.row_major ? "row_major" : "column_major", root);
}

/// A vec4 expression.
std::string value_of(const Shown& shown) {
  std::string value = "ferry_shown.";
  auto index = shown.indices.begin();
  for (const char letter : shown.member.path) {
    value += letter == '[' ? fmt::format("[{}", *index++) : std::string(1, letter);
  }
  const std::uint32_t rows = shown.member.type.rows;
  if (rows == 1) return fmt::format("vec4({})", value);
  if (shown.component) return fmt::format("vec4({}[{}])", value, *shown.component);
  return fmt::format("vec4({}{})", value, std::array{", 0, 0", ", 0", ""}.at(rows - 2));
}

std::string main_of(const Shown& shown) {
  // In the order of Mapping.
  constexpr std::array colors{"value.rgb", "value.rgb * 0.5 + 0.5", "fract(value.rgb)",
                              "ferry_hashed(value)"};
  std::string guard;
  if (const ShaderMember& root = *shown.member.root;
      root.type.kind == Kind::array && root.type.count == 0) {
    guard = fmt::format(
        "if (ferry_shown.{}.length() <= {}) {{ ferry_color = vec4(1, 0, 1, 1); return; }}",
        name_of(root), shown.indices.at(0));
  }
  return fmt::format(R"(
layout(location = 0) out vec4 ferry_color;
vec3 ferry_hashed(vec4 value) {{
  uint bits = 1;
  for (int i = 0; i < 4; ++i) {{
    bits = (bits ^ floatBitsToUint(value[i])) * 0x9e3779b1u;
    bits ^= bits >> 15;
  }}
  vec3 tone = unpackUnorm4x8(bits * 0x85ebca6bu).yzw;
  return tone * tone;
}}
void main() {{
  {}
  vec4 value = {};
  ferry_color = vec4({}, 1);
}})",
                     guard, value_of(shown), colors.at(static_cast<std::size_t>(shown.mapping)));
}

}  // namespace

std::vector<std::uint32_t> member_shader(const Shown& shown) {
  const Member& member = shown.member;
  std::string cause = "no packing gives its offsets and strides";
  // GLSL can't state a stride or an inner offset, so the packing that gives them is sought.
  for (const char* packing : {"std140", "std430", "scalar"}) {
    const std::string source =
        "#version 450\n#extension GL_EXT_scalar_block_layout : require\n"
        "#extension GL_EXT_shader_explicit_arithmetic_types : require\n" +
        block_declaration(member, packing) + main_of(shown);
    try {
      shader::Module module = shader::compile_glsl("member.frag", source, Stage::fragment, {});
      const Shader read = host::value_or_throw(Shader::read(module.words));
      if (same_layout(read.resources().resources.at(0).block->members.at(0).type,
                      member.root->type)) {
        return std::move(module.words);
      }
    } catch (const std::runtime_error& error) {  // such as an offset that this packing forbids
      cause = error.what();
    }
  }
  throw std::runtime_error(
      fmt::format("{}.{} can't be shown: {}", member.block, member.path, cause));
}

}  // namespace ferry::tool::view
