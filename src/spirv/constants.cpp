#include "spirv/constants.hpp"

#include <algorithm>
#include <iterator>

#include "message.hpp"
#include "spirv/limits.hpp"

namespace ferry::spirv {
namespace {

using Value = std::optional<std::uint64_t>;

/// An integer or a boolean, read both ways.
struct Number {
  std::uint64_t bits;
  std::int64_t with_sign;
};

Value unary(Op op, Number only) {
  switch (op) {
    case Op::OpSConvert:
      return only.with_sign;
    case Op::OpUConvert:
      return only.bits;
    case Op::OpSNegate:
      return 0 - only.bits;
    case Op::OpNot:
    case Op::OpLogicalNot:
      return ~only.bits;
    default:
      return {};
  }
}

Value division(Op op, Number left, Number right) {
  if (right.bits == 0) return {};
  if (op == Op::OpUDiv) return left.bits / right.bits;
  if (op == Op::OpUMod) return left.bits % right.bits;
  if (right.with_sign == -1) return op == Op::OpSDiv ? 0 - left.bits : 0;  // which may overflow
  if (op == Op::OpSDiv) return left.with_sign / right.with_sign;
  const std::int64_t rest = left.with_sign % right.with_sign;
  const bool other_sign = rest != 0 && (rest < 0) != (right.with_sign < 0);
  return op == Op::OpSMod && other_sign ? rest + right.with_sign : rest;
}

Value binary(Op op, Number left, Number right) {
  switch (op) {
    case Op::OpIAdd:
      return left.bits + right.bits;
    case Op::OpISub:
      return left.bits - right.bits;
    case Op::OpIMul:
      return left.bits * right.bits;
    case Op::OpUDiv:
    case Op::OpSDiv:
    case Op::OpUMod:
    case Op::OpSMod:
    case Op::OpSRem:
      return division(op, left, right);
    case Op::OpShiftLeftLogical:
      return right.bits > 63 ? Value{} : left.bits << right.bits;
    case Op::OpShiftRightLogical:
      return right.bits > 63 ? Value{} : left.bits >> right.bits;
    case Op::OpShiftRightArithmetic:
      return right.bits > 63 ? Value{} : left.with_sign >> right.bits;
    case Op::OpBitwiseAnd:
    case Op::OpLogicalAnd:
      return left.bits & right.bits;
    case Op::OpBitwiseOr:
    case Op::OpLogicalOr:
      return left.bits | right.bits;
    case Op::OpBitwiseXor:
      return left.bits ^ right.bits;
    case Op::OpIEqual:
    case Op::OpLogicalEqual:
      return left.bits == right.bits;
    case Op::OpINotEqual:
    case Op::OpLogicalNotEqual:
      return left.bits != right.bits;
    case Op::OpUGreaterThan:
      return left.bits > right.bits;
    case Op::OpSGreaterThan:
      return left.with_sign > right.with_sign;
    case Op::OpUGreaterThanEqual:
      return left.bits >= right.bits;
    case Op::OpSGreaterThanEqual:
      return left.with_sign >= right.with_sign;
    case Op::OpULessThan:
      return left.bits < right.bits;
    case Op::OpSLessThan:
      return left.with_sign < right.with_sign;
    case Op::OpULessThanEqual:
      return left.bits <= right.bits;
    case Op::OpSLessThanEqual:
      return left.with_sign <= right.with_sign;
    default:
      return {};
  }
}

/// Evaluates a module's constants in order, each from those before it.
class Evaluator {
 public:
  using Given = std::unordered_map<std::uint32_t, std::uint32_t>;

  Evaluator(const Module& module, Given given) : module_(module), given_(std::move(given)) {}

  Constants run() && {
    for (const Instruction& global : module_.globals()) {
      const std::uint32_t width = width_of(global.result);
      if (width == 0) continue;
      assumed_.clear();
      const Value value = evaluate(global);
      if (value && assumed_.size() <= max_assumed_constants)
        known_[global.result] = {*value & (UINT64_MAX >> (64 - width)), assumed_};
    }
    return std::move(known_);
  }

 private:
  Value evaluate(const Instruction& constant) {
    switch (constant.op) {
      case Op::OpConstantTrue:
      case Op::OpSpecConstantTrue:
        return specialized(constant, 1) != 0;
      case Op::OpConstantNull:
      case Op::OpConstantFalse:
      case Op::OpSpecConstantFalse:
        return specialized(constant, 0) != 0;
      case Op::OpConstant:
      case Op::OpSpecConstant:
        return specialized(constant, std::uint64_t{constant[1]} << 32 | constant[0]);
      case Op::OpSpecConstantOp:
        return operation(constant);
      default:
        return {};
    }
  }

  Value specialized(const Instruction& constant, Value declared) {
    const auto id = module_.decoration(constant.result, spv::Decoration::SpecId);
    if (!id) return declared;
    if (const auto found = given_.find(*id); found != given_.end()) return found->second;
    assumed_ = {*id};
    return declared;
  }

  Value operation(const Instruction& constant) {
    const auto op = static_cast<Op>(constant[0] & spv::OpCodeMask);
    if (op == Op::OpCompositeExtract) {  // such as gl_WorkGroupSize.x
      const Instruction& whole = module_.definition(constant[1]);
      if (whole.op != Op::OpConstantComposite && whole.op != Op::OpSpecConstantComposite) return {};
      return bits_of(operand(whole[constant[2]]));
    }
    const auto first = operand(constant[1]);
    if (!first) return {};
    if (constant.operands.size() == 2) return unary(op, *first);
    const auto second = operand(constant[2]);
    if (op != Op::OpSelect) return second ? binary(op, *first, *second) : Value{};
    const auto third = operand(constant[3]);  // so that one message can list all that may matter
    return bits_of(first->bits != 0 ? second : third);
  }

  static Value bits_of(std::optional<Number> number) { return number ? number->bits : Value{}; }

  std::optional<Number> operand(Id id) {
    const auto found = known_.find(id);
    if (found == known_.end()) return {};
    assumed_ = union_of(assumed_, found->second.assumed);
    const std::uint32_t spare = 64 - width_of(id);
    const std::uint64_t bits = found->second.value;
    return Number{bits, static_cast<std::int64_t>(bits << spare) >> spare};
  }

  /// 0 unless it is an integer or a boolean.
  [[nodiscard]] std::uint32_t width_of(Id constant) const {
    const Instruction& type = module_.type_of(constant);
    if (type.op == Op::OpTypeBool) return 1;
    return type.op == Op::OpTypeInt && type[0] <= 64 ? type[0] : 0;
  }

  const Module& module_;
  Given given_;
  Constants known_;
  /// For the constant that is being evaluated.
  SpecIds assumed_;
};

}  // namespace

SpecIds union_of(const SpecIds& first, const SpecIds& second) {
  SpecIds both;
  std::set_union(first.begin(), first.end(), second.begin(), second.end(),
                 std::back_inserter(both));
  return both;
}

Result<Constants> evaluate_constants(const Module& module,
                                     std::span<const ShaderCode::Constant> given) {
  Evaluator::Given by_id;
  for (const auto& [id, value] : given)
    if (!by_id.emplace(id, value).second)
      return fail(ErrorCode::invalid_argument, "specialization constant ", id, " is given twice");
  return Evaluator(module, std::move(by_id)).run();
}

std::vector<Specialization> specializations_of(const Module& module,
                                               std::span<const ShaderCode::Constant> given) {
  std::unordered_map<std::uint32_t, std::uint32_t> sizes;
  for (const Instruction& global : module.globals()) {
    if (!among(global.op, Op::OpSpecConstantTrue, Op::OpSpecConstant)) continue;
    const auto id = module.decoration(global.result, spv::Decoration::SpecId);
    const std::uint32_t bits =
        global.op == Op::OpSpecConstant ? module.definition(global.type)[0] : 32;
    if (id && bits >= 8 && bits <= 64) sizes[*id] = bits / 8;
  }
  std::vector<Specialization> declared;
  for (const auto& [id, value] : given) {
    if (const auto size = sizes.find(id); size != sizes.end())
      declared.push_back({id, size->second, value});
  }
  return declared;
}

}  // namespace ferry::spirv
