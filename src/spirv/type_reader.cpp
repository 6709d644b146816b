#include "spirv/type_reader.hpp"

#include <algorithm>

#include "message.hpp"
#include "shader/members.hpp"
#include "spirv/limits.hpp"

namespace ferry::spirv {
namespace {

using Kind = ShaderType::Kind;

std::optional<Scalar> scalar_of(const Instruction& type) {
  if (type.op == Op::OpTypePointer && type[0] == word(spv::StorageClass::PhysicalStorageBuffer))
    return Scalar::u64;
  const bool is_signed = type[1] != 0;
  // A second operand of OpTypeFloat names an encoding such as bfloat16.
  const bool is_float = type.op == Op::OpTypeFloat && type.operands.size() == 1;
  if (!is_float && type.op != Op::OpTypeInt) return std::nullopt;
  switch (type[0]) {
    case 8:
      if (is_float) return std::nullopt;
      return is_signed ? Scalar::i8 : Scalar::u8;
    case 16:
      return is_float ? Scalar::f16 : is_signed ? Scalar::i16 : Scalar::u16;
    case 32:
      return is_float ? Scalar::f32 : is_signed ? Scalar::i32 : Scalar::u32;
    case 64:
      return is_float ? Scalar::f64 : is_signed ? Scalar::i64 : Scalar::u64;
    default:
      return std::nullopt;
  }
}

Error unknown_type(Id id) {
  return fail(ErrorCode::unsupported, "type %", id, " is not one that ferry can lay out");
}

Result<void> check_size(std::uint64_t bytes) {
  if (bytes <= UINT32_MAX) return {};
  return fail(ErrorCode::limit_exceeded, "it takes ", bytes, " bytes, and the limit is 4 GiB");
}

/// `count` parts of `size` bytes each must neither overlap nor pass 4 GiB.
Result<void> check_stride(std::uint32_t stride, std::uint32_t count, std::uint32_t size) {
  if (stride < size)
    return fail(ErrorCode::invalid_shader, "its stride is ", stride, " for parts of ", size,
                " bytes");
  return check_size(std::uint64_t{stride} * count);
}

}  // namespace

TypeReader::TypeReader(const Module& module, Dialect dialect, Constants constants)
    : module_(module), dialect_(dialect), constants_(std::move(constants)) {}

Result<std::uint32_t> TypeReader::length(const Instruction& array) {
  if (array.op == Op::OpTypeRuntimeArray) return 0;
  const auto found = constants_.find(array[1]);
  if (found != constants_.end() && found->second.value > 0 && found->second.value <= INT32_MAX) {
    assumed_.insert(found->second.assumed.begin(), found->second.assumed.end());
    return static_cast<std::uint32_t>(found->second.value);
  }
  if (found == constants_.end() && module_.definition(array[1]).op == Op::OpSpecConstantOp)
    return fail(ErrorCode::unsupported,
                "its length is an expression of specialization constants that ferry can't compute");
  return fail(ErrorCode::invalid_shader, "its length is not a constant from 1 to ", INT32_MAX);
}

SpecIds TypeReader::take_assumed() {
  SpecIds taken(assumed_.begin(), assumed_.end());
  assumed_.clear();
  return taken;
}

std::string TypeReader::name(Target target) {
  std::string found = module_.name(target);
  nodes_ += found.size() / sizeof(ShaderMember);  // each use of a type copies its names
  return found;
}

Result<ShaderType> TypeReader::read(Id id, Target member, std::uint32_t depth) {
  if (depth > max_nesting)
    return fail(ErrorCode::limit_exceeded, "types nest more than ", max_nesting, " deep");
  if (++nodes_ > max_type_nodes)
    return fail(ErrorCode::limit_exceeded, "the shader's blocks have more than ", max_type_nodes,
                " members in all");
  const Instruction& type = module_.definition(id);
  switch (type.op) {
    case Op::OpTypeStruct: {
      auto result = structure(type, depth);
      if (!result || dialect_.as_written) return result;
      return unwrapped(std::move(*result), dialect_);
    }
    case Op::OpTypeArray:
    case Op::OpTypeRuntimeArray:
      return array(type, member, depth);
    case Op::OpTypeMatrix:
      return matrix(type, member);
    case Op::OpTypeVector:
      return vector(type);
    default:
      break;
  }
  const auto scalar = scalar_of(type);
  if (!scalar) return unknown_type(id);
  const auto stride = module_.decoration(id, spv::Decoration::ArrayStride);
  return ShaderType{.scalar = *scalar, .stride = dialect_.as_written ? stride.value_or(0) : 0};
}

Result<ShaderType> TypeReader::vector(const Instruction& type) const {
  const auto scalar = scalar_of(module_.definition(type[0]));
  if (type.op != Op::OpTypeVector || !scalar || type[1] < 2 || type[1] > 4)
    return unknown_type(type.result);
  return ShaderType{.kind = Kind::vector, .scalar = *scalar, .rows = type[1]};
}

Result<ShaderType> TypeReader::matrix(const Instruction& type, Target member) const {
  auto column = vector(module_.definition(type[0]));
  if (!column || type[1] < 2 || type[1] > 4) return unknown_type(type.result);
  ShaderType result{
      .kind = Kind::matrix,
      .scalar = column->scalar,
      .rows = column->rows,
      .columns = type[1],
      .row_major = module_.decoration(member, spv::Decoration::RowMajor).has_value(),
      .stride = module_.decoration(member, spv::Decoration::MatrixStride).value_or(0)};
  const std::uint32_t count = result.row_major ? result.rows : result.columns;
  const std::uint32_t size = result.rows * result.columns / count * size_of(result.scalar);
  if (auto checked = check_stride(result.stride, count, size); !checked) return checked.error();
  // Each decoration is one order in GLSL and the other in HLSL, so none tells the language.
  if (dialect_.assumed)
    return ask_for_language(
        text("it is a ", result.row_major ? "row" : "column", "-major matrix from GLSL or a ",
             result.row_major ? "column" : "row",
             "-major one from HLSL or Slang, and the module does not say which"),
        "glsl or hlsl");
  if (dialect_.transposed) {
    std::swap(result.rows, result.columns);
    result.row_major = !result.row_major;
  }
  return result;
}

Result<ShaderType> TypeReader::array(const Instruction& type, Target member, std::uint32_t depth) {
  const auto count = length(type);
  if (!count) return count.error();
  auto element = read(type[0], member, depth + 1);
  if (!element) return element;
  ShaderType result{
      .kind = Kind::array,
      .stride = module_.decoration(type.result, spv::Decoration::ArrayStride).value_or(0),
      .count = *count};
  if (auto checked = check_stride(result.stride, *count, element->size()); !checked)
    return checked.error();
  result.members.push_back({.type = std::move(*element)});
  return result;
}

Result<ShaderType> TypeReader::structure(const Instruction& type, std::uint32_t depth) {
  if (type.operands.size() > max_members)
    return fail(ErrorCode::limit_exceeded, "a structure has more than ", max_members, " members");
  ShaderType result{.kind = Kind::structure, .name = dialect_.source_name(name(type.result))};
  for (std::uint32_t index = 0; index < type.operands.size(); ++index) {
    const Target target{type.result, index};
    ShaderMember member;
    add_name(member.names, name(target));
    const auto offset = module_.decoration(target, spv::Decoration::Offset);
    if (!offset)
      return fail(ErrorCode::invalid_shader, "member ", label(member.names, index),
                  " has no offset");
    auto part = read(type[index], target, depth + 1);
    const auto checked = part ? check_size(std::uint64_t{*offset} + part->size()) : part.error();
    if (!checked && checked.error().code == ErrorCode::limit_exceeded) return checked.error();
    if (!checked) return within(checked.error(), "member ", label(member.names, index));
    const bool holds_no_data = part->kind == Kind::structure && part->members.empty();
    if (holds_no_data && !dialect_.as_written) continue;
    member.offset = *offset;
    member.type = std::move(*part);
    member.rank = static_cast<std::uint32_t>(result.members.size());
    result.members.push_back(std::move(member));
  }
  if (dialect_.as_written) return result;
  sort_by_offset(result.members);
  drop_rising_ranks(result.members);
  if (const auto overlap = first_overlap(result.members))
    return fail(ErrorCode::invalid_shader, *overlap);
  return result;
}

}  // namespace ferry::spirv
