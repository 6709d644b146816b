#include "shader/dialect.hpp"

namespace ferry::spirv {
namespace {

// From the Khronos registry of generators, and from headers newer than the oldest we support.
constexpr std::uint32_t dxc_generator = 14;
constexpr std::uint32_t slang_generator = 40;
constexpr std::uint32_t slang_source = 11;
constexpr std::uint32_t unknown_source = word(spv::SourceLanguage::Unknown);

/// The language that an instruction names. With `-gV`, glslang names it only in debug information.
std::uint32_t source_in(const Module& module, const Instruction& global) {
  if (global.op == Op::OpSource) return global[0];
  constexpr std::uint32_t debug_compilation_unit = 1;
  if (global[1] != debug_compilation_unit ||
      module.extended_set(global) != "NonSemantic.Shader.DebugInfo.100")
    return unknown_source;
  const Instruction& language = module.definition(global[5]);
  return language.op == Op::OpConstant ? language[0] : unknown_source;
}

bool remove_prefix(std::string_view& name, std::string_view prefix) {
  if (!name.starts_with(prefix)) return false;
  name.remove_prefix(prefix.size());
  return true;
}

/// From a name such as _MatrixStorage_float3x4_ColMajorstd140, and an array of columns or rows.
std::optional<ShaderType> stored_matrix(std::string_view name, const ShaderType& vectors) {
  const std::size_t cross = name.find('x', std::string_view("_MatrixStorage_").size());
  if (cross == std::string_view::npos || cross + 1 == name.size()) return std::nullopt;
  const ShaderType& vector = vectors.element();
  const ShaderType matrix{.kind = ShaderType::Kind::matrix,
                          .scalar = vector.scalar,
                          .rows = static_cast<std::uint32_t>(name[cross - 1] - '0'),
                          .columns = static_cast<std::uint32_t>(name[cross + 1] - '0'),
                          .row_major = name.find("_ColMajor") == std::string_view::npos,
                          .stride = vectors.stride};
  const std::uint32_t count = matrix.row_major ? matrix.rows : matrix.columns;
  const std::uint32_t length = matrix.row_major ? matrix.columns : matrix.rows;
  const bool agrees = vector.kind == ShaderType::Kind::vector && vector.rows == length &&
                      vectors.count == count && count >= 2 && count <= 4;
  return agrees ? std::optional(matrix) : std::nullopt;
}

}  // namespace

std::string Dialect::source_name(std::string_view name) const {
  if (as_written) return std::string(name);
  if (remove_prefix(name, "type.")) {
    const std::size_t dot = name.find('.');
    const std::string_view wrapper = name.substr(0, dot);
    if (dot != std::string_view::npos && (wrapper.ends_with("Buffer") || wrapper == "PushConstant"))
      name.remove_prefix(dot + 1);
  }
  if (!slang) return std::string(name);
  remove_prefix(name, "SLANG_ParameterGroup_");
  for (const std::string_view layout : {"_std140", "_std430", "_natural", "_scalar", "_c"})
    if (name.ends_with(layout)) return std::string(name.substr(0, name.size() - layout.size()));
  return std::string(name);
}

Dialect dialect_of(const Module& module, Language language) {
  bool slang = module.generator() >> 16 == slang_generator;
  bool hlsl = module.generator() >> 16 == dxc_generator;
  bool has_source = false;
  for (const Instruction& global : module.globals()) {
    const std::uint32_t source = source_in(module, global);
    has_source = has_source || source != unknown_source;
    slang = slang || source == slang_source;
    hlsl = hlsl || source == word(spv::SourceLanguage::HLSL);
  }
  return {.transposed = language == Language::detect ? hlsl || slang : language == Language::hlsl,
          .slang = slang,
          .assumed = language == Language::detect && !has_source && !hlsl && !slang};
}

ShaderType unwrapped(ShaderType structure) {
  if (structure.members.size() != 1) return structure;
  ShaderMember& only = structure.members.front();
  if (only.offset != 0 || only.type.kind != ShaderType::Kind::array) return structure;
  if (structure.name.starts_with("_Array_")) return std::move(only.type);
  if (!structure.name.starts_with("_MatrixStorage_")) return structure;
  return stored_matrix(structure.name, only.type).value_or(structure);
}

}  // namespace ferry::spirv
