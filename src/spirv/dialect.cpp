#include "spirv/dialect.hpp"

#include "message.hpp"

namespace ferry {

std::optional<Language> language_named(std::string_view name) {
  if (name == "glsl") return Language::glsl;
  if (name == "hlsl") return Language::hlsl;
  if (name == "slang-column-major") return Language::slang_column_major;
  if (name == "slang-row-major") return Language::slang_row_major;
  return std::nullopt;
}

}  // namespace ferry

namespace ferry::spirv {
namespace {

// From the Khronos registry of generators, and from headers newer than the oldest we support.
constexpr std::uint32_t glslang_generator = 8;
constexpr std::uint32_t shaderc_generator = 13;
constexpr std::uint32_t dxc_generator = 14;
constexpr std::uint32_t slang_generator = 40;
constexpr std::uint32_t slang_source = 11;
constexpr std::uint32_t unknown_source = word(spv::SourceLanguage::Unknown);

/// The language that an instruction names. With `-gV`, glslang names it only in debug information.
std::uint32_t source_in(const Module& module, const Instruction& global) {
  if (global.op == Op::OpSource) return global[0];
  constexpr std::uint32_t debug_compilation_unit = 1;
  if (global[1] != debug_compilation_unit ||
      !module.extended_set(global).starts_with("NonSemantic.Shader.DebugInfo."))
    return unknown_source;
  const Instruction& language = module.definition(global[5]);
  return language.op == Op::OpConstant ? language[0] : unknown_source;
}

bool remove_prefix(std::string_view& name, std::string_view prefix) {
  if (!name.starts_with(prefix)) return false;
  name.remove_prefix(prefix.size());
  return true;
}

/// The language that ferry_embed_shaders() wrote into a module, or else `detect`.
Language embedded_language(const Module& module) {
  for (const Instruction& global : module.globals()) {
    if (global.op != Op::OpSourceExtension) continue;
    const std::string extension = global.string_at(0, 64);
    std::string_view name = extension;
    if (remove_prefix(name, "ferry.language="))
      return language_named(name).value_or(Language::detect);
  }
  return Language::detect;
}

bool is_slang(Language language) {
  return language == Language::slang_column_major || language == Language::slang_row_major;
}

bool is_shaped_like_matrix(const ShaderType& array) {
  const ShaderType& vector = array.element();
  const bool of_floats =
      vector.scalar == Scalar::f16 || vector.scalar == Scalar::f32 || vector.scalar == Scalar::f64;
  return vector.kind == ShaderType::Kind::vector && of_floats && array.count >= 2 &&
         array.count <= 4;
}

/// For a structure that has lost its name, and holds only an array that is shaped like a matrix.
Result<ShaderType> unwrapped_without_name(ShaderType structure, const Dialect& dialect) {
  if (!dialect.wraps_rows) {
    return ask_for_language(
        "it may be a matrix that Slang stores as an array, and without names the module does not "
        "say whether of rows or of columns",
        dialect.assumed ? "glsl, slang_column_major or slang_row_major"
                        : "slang_column_major or slang_row_major");
  }
  // Columns are filled as the elements of any array are.
  if (!*dialect.wraps_rows) return structure;
  const ShaderType& rows = structure.members.front().type;
  return ShaderType{.kind = ShaderType::Kind::matrix,
                    .scalar = rows.element().scalar,
                    .rows = rows.count,
                    .columns = rows.element().rows,
                    .row_major = true,
                    .stride = rows.stride,
                    .may_be_array = true};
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

Dialect dialect_of(const Module& module, Language language, Language if_stripped) {
  const std::uint32_t generator = module.generator() >> 16;
  bool slang = generator == slang_generator;
  bool hlsl = generator == dxc_generator;
  bool has_source = false;
  for (const Instruction& global : module.globals()) {
    const std::uint32_t source = source_in(module, global);
    has_source = has_source || source != unknown_source;
    slang = slang || source == slang_source;
    hlsl = hlsl || source == word(spv::SourceLanguage::HLSL);
  }
  if (language == Language::detect) language = embedded_language(module);
  if (language == Language::detect) {
    if (slang && is_slang(if_stripped))
      language = if_stripped;
    else if (hlsl || slang)
      language = Language::hlsl;
    else
      language = has_source ? Language::glsl : if_stripped;
  }
  const bool not_from_slang =
      !slang && (hlsl || generator == glslang_generator || generator == shaderc_generator);
  return {.transposed = language != Language::detect && language != Language::glsl,
          .slang = slang || is_slang(language),
          .assumed = language == Language::detect,
          .may_wrap_matrices =
              language == Language::hlsl ? !not_from_slang : language != Language::glsl,
          .wraps_rows = is_slang(language) ? std::optional(language == Language::slang_row_major)
                                           : std::nullopt};
}

Error ask_for_language(std::string_view doubt, std::string_view choices) {
  return fail(ErrorCode::ambiguous, doubt, ", so name its language (", choices,
              ") in its ShaderCode, or once in Options::stripped_language");
}

Result<ShaderType> unwrapped(ShaderType structure, const Dialect& dialect) {
  if (structure.members.size() != 1) return structure;
  ShaderMember& only = structure.members.front();
  if (only.offset != 0 || only.type.kind != ShaderType::Kind::array) return structure;
  if (structure.name.empty() && dialect.may_wrap_matrices && is_shaped_like_matrix(only.type))
    return unwrapped_without_name(std::move(structure), dialect);
  if (structure.name.starts_with("_Array_")) return std::move(only.type);
  if (!structure.name.starts_with("_MatrixStorage_")) return structure;
  return stored_matrix(structure.name, only.type).value_or(structure);
}

}  // namespace ferry::spirv
