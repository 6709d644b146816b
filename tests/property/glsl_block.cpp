#include "property/glsl_block.hpp"

#include <ferry/layout/packing_rules.hpp>

#include <fmt/core.h>

#include "random/random_type.hpp"

namespace ferry::test {
namespace {

using Kind = HostType::Kind;
using Word = GlslBlock::Word;

bool is_float(Scalar scalar) {
  return scalar == Scalar::f16 || scalar == Scalar::f32 || scalar == Scalar::f64;
}

bool is_signed(Scalar scalar) {
  using enum Scalar;
  return scalar == i8 || scalar == i16 || scalar == i32 || scalar == i64;
}

/// The words of one number of the shader's type `scalar`, filled by the C++ type `host`.
std::vector<Word> words_of(Scalar scalar, Scalar host) {
  if (size_of(scalar) == 8) {
    const std::string pair =
        scalar == Scalar::f64 ? "unpackDouble2x32(@)" : "unpackUint2x32(uint64_t(@))";
    return {{"", pair + ".x"}, {"", pair + ".y", 32}};
  }
  if (scalar == Scalar::f32) return {{"", "floatBitsToUint(@)"}};
  if (scalar == Scalar::f16) return {{"", "packHalf2x16(vec2(float(@), 0))"}};
  if (size_of(scalar) == 4 || scalar == Scalar::boolean) return {{"", "uint(@)"}};
  // An enum may fill an integer of the other sign, so extend it as C++ would.
  return {
      {"", fmt::format("uint(bitfieldExtract({}({}(@)), 0, {}))", is_signed(host) ? "int" : "uint",
                       is_signed(scalar) ? "int" : "uint", 8 * size_of(scalar))}};
}

void append(std::vector<Word>& words, const std::string& prefix, const std::vector<Word>& inner) {
  for (const Word& word : inner) words.emplace_back(word).path.insert(0, prefix);
}

std::vector<Word> repeated(const std::vector<Word>& element, std::uint32_t count) {
  std::vector<Word> words;
  for (std::uint32_t i = 0; i < count; ++i) append(words, fmt::format("[{}]", i), element);
  return words;
}

}  // namespace

std::uint32_t Word::in(const RandomValue& value) const {
  if (is_length) return value.length;
  const auto found = value.numbers.find(path);
  return found == value.numbers.end() ? 0 : static_cast<std::uint32_t>(found->second >> shift);
}

GlslBlock::GlslBlock(Dice& dice, const HostType& host, const BlockOptions& options)
    : dice_(dice), options_(options) {
  Declared members = declare_members(host, true);
  words_ = std::move(members.words);
  for (Word& word : words_) word.read.replace(word.read.find('@'), 1, "b" + word.path);
  declarations_ += fmt::format(
      "layout({}, {}) {} B {} b;\n",
      options.kind == BlockKind::push ? "push_constant" : "binding = 1", to_string(options.packing),
      options.kind == BlockKind::storage ? "readonly buffer" : "uniform", members.type);
}

Scalar GlslBlock::filled_by(const HostType& number) {
  using enum Scalar;
  if (is_float(number.scalar)) return number.scalar;
  if (number.scalar == boolean && !sometimes()) return boolean;
  std::uint32_t size = std::max(size_of(number.scalar), 4U);
  if (options_.narrow && options_.varies && dice_.one_in(2)) {
    size = std::max(size_of(number.scalar), dice_.between(1, 2));
  }
  if (options_.wide && sometimes()) size = 8;
  const bool flips = (number.is_enum || number.scalar == boolean) && sometimes();
  const bool sign = is_signed(number.scalar) != flips;
  if (size <= 2) return size == 1 ? (sign ? i8 : u8) : (sign ? i16 : u16);
  return size == 4 ? (sign ? i32 : u32) : (sign ? i64 : u64);
}

GlslBlock::Declared GlslBlock::declare_numbers(const HostType& component, std::uint32_t columns,
                                               std::uint32_t rows) {
  ShaderType type{.scalar = filled_by(component), .rows = rows, .columns = columns};
  has_small_numbers_ |= size_of(type.scalar) < 4 && type.scalar != Scalar::boolean;
  std::vector<Word> words = words_of(type.scalar, component.scalar);
  if (rows > 1) {
    type.kind = ShaderType::Kind::vector;
    words = repeated(words, rows);
  }
  if (columns > 1) {
    type.kind = ShaderType::Kind::matrix;
    words = repeated(words, columns);
  }
  return {to_string(type), "", words};
}

GlslBlock::Declared GlslBlock::declare_array(const HostType& host) {
  const HostType& element = *host.element;
  if (host.count >= 2 && host.count <= 4 && sometimes()) {
    if (element.kind == Kind::scalar) return declare_numbers(element, 1, host.count);
    if (element.kind == Kind::vector && is_float(element.element->scalar)) {
      return declare_numbers(*element.element, host.count, element.count);
    }
  }
  Declared array = declare(element);
  const bool is_runtime = host.kind == Kind::sequence;
  array.lengths.insert(0, is_runtime ? "[]" : fmt::format("[{}]", host.count));
  array.words = repeated(array.words, is_runtime ? longest_sequence : host.count);
  if (is_runtime) {
    const std::size_t each = array.words.size() / longest_sequence;
    for (std::size_t i = 0; i < array.words.size(); ++i) {
      array.words[i].read = fmt::format("LENGTH > {} ? {} : 0u", i / each, array.words[i].read);
    }
    array.words.push_back({.path = ".length()", .read = "uint(@)", .is_length = true});
  }
  return array;
}

/// The type is the members in braces.
GlslBlock::Declared GlslBlock::declare_members(const HostType& host, bool in_block) {
  std::vector<HostField> fields(host.fields.begin(), host.fields.end());
  if (options_.rearranges) {
    if (fields.back().type->kind != Kind::sequence && dice_.one_in(2)) dice_.shuffle(fields);
    while (fields.size() > 1 && dice_.one_in(3)) {
      const std::uint32_t spare = dice_.between(0, static_cast<std::uint32_t>(fields.size()) - 1);
      fields.erase(fields.begin() + spare);
    }
  }
  Declared members{"{\n"};
  for (const HostField& field : fields) {
    std::string layout;
    if (in_block && sometimes()) layout = "layout(row_major) ";
    if (in_block && sometimes() && dice_.one_in(2)) {
      layout += &field == fields.data() ? "layout(offset = 32) " : "layout(align = 32) ";
    }
    if (field.type->kind == Kind::sequence) {
      declarations_ += fmt::format("#define LENGTH b.{}.length()\n", field.shader_name);
    }
    const Declared member = declare(*field.type);
    members.type +=
        fmt::format("  {}{} {}{};\n", layout, member.type, field.shader_name, member.lengths);
    append(members.words, fmt::format(".{}", field.shader_name), member.words);
  }
  members.type += "}";
  return members;
}

GlslBlock::Declared GlslBlock::declare(const HostType& host) {
  if (host.kind == Kind::scalar) return declare_numbers(host, 1, 1);
  if (host.kind == Kind::vector) return declare_numbers(*host.element, 1, host.count);
  if (host.kind == Kind::matrix) return declare_numbers(*host.element, host.count, host.rows);
  if (host.kind != Kind::structure) return declare_array(host);
  const Declared members = declare_members(host, false);
  declarations_ += fmt::format("struct {} {};\n", host.name, members.type);
  return {std::string(host.name), "", members.words};
}

std::string GlslBlock::common_source() const {
  std::string reads;
  for (const Word& word : words_) reads += fmt::format("    {},\n", word.read);
  return fmt::format(R"(#version 460
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
{}layout(binding = {}) uniform Guard {{ uint word; }} guard;
vec2 halves(int index) {{
  uint words[] = {{
{}    guard.word}};
  return vec2(words[index] & 0xFFFFu, words[index] >> 16);
}}
)",
                     declarations_, options_.guard_binding, reads);
}

std::string GlslBlock::vertex_source() const {
  return common_source() + fmt::format(R"(layout(location = 0) flat out vec3 given;
void main() {{
  int pixel = gl_VertexIndex / 3, corner = gl_VertexIndex % 3;
  vec2 at = vec2(pixel % 16, pixel / 16) + vec2(corner == 1, corner == 2) * 1.4;
  gl_Position = vec4(at / vec2(8, 32) - 1, 0, 1);
  given = vec3(halves(pixel % {0}), pixel % {0});
}})",
                                       words_per_draw);
}

std::string GlslBlock::fragment_source() const {
  return common_source() + R"(layout(location = 0) flat in vec3 given;
layout(location = 0) out vec4 pixel;
void main() { pixel = vec4(given.xy, halves(int(given.z))); })";
}

}  // namespace ferry::test
