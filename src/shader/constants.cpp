#include "shader/constants.hpp"

namespace ferry::spirv {
namespace {

using Value = std::optional<std::int64_t>;

// Only values from 0 to 2^31 - 1 are kept, where signed and unsigned operations agree.
Value binary(Op op, std::int64_t left, std::int64_t right) {
  switch (op) {
    case Op::OpIAdd:
      return left + right;
    case Op::OpISub:
      return left - right;
    case Op::OpIMul:
      return left * right;
    case Op::OpUDiv:
    case Op::OpSDiv:
      return right == 0 ? Value{} : left / right;
    case Op::OpUMod:
    case Op::OpSMod:
    case Op::OpSRem:
      return right == 0 ? Value{} : left % right;
    case Op::OpShiftLeftLogical:
      return right > 31 ? Value{} : left << right;
    case Op::OpShiftRightLogical:
    case Op::OpShiftRightArithmetic:
      return right > 31 ? Value{} : left >> right;
    case Op::OpBitwiseAnd:
    case Op::OpLogicalAnd:
      return left & right;
    case Op::OpBitwiseOr:
    case Op::OpLogicalOr:
      return left | right;
    case Op::OpIEqual:
      return left == right;
    case Op::OpINotEqual:
      return left != right;
    case Op::OpUGreaterThan:
    case Op::OpSGreaterThan:
      return left > right;
    case Op::OpUGreaterThanEqual:
    case Op::OpSGreaterThanEqual:
      return left >= right;
    case Op::OpULessThan:
    case Op::OpSLessThan:
      return left < right;
    case Op::OpULessThanEqual:
    case Op::OpSLessThanEqual:
      return left <= right;
    default:
      return {};
  }
}

Value operation(const Module& module, const Instruction& constant, const Constants& known) {
  const auto value = [&](Id id) {
    const auto found = known.find(id);
    return found == known.end() ? Value{} : found->second;
  };
  const auto op = static_cast<Op>(constant[0] & spv::OpCodeMask);
  if (op == Op::OpCompositeExtract)  // such as gl_WorkGroupSize.x
    return value(module.definition(constant[1])[constant[2]]);
  const Value first = value(constant[1]);
  if (!first) return {};
  if (op == Op::OpSelect) return value(constant[*first != 0 ? 2 : 3]);
  const Value second = value(constant[2]);
  return second ? binary(op, *first, *second) : Value{};
}

Value evaluate(const Module& module, const Instruction& constant, const Constants& known) {
  switch (constant.op) {
    case Op::OpConstantTrue:
    case Op::OpSpecConstantTrue:
      return 1;
    case Op::OpConstantFalse:
    case Op::OpSpecConstantFalse:
      return 0;
    case Op::OpConstant:
    case Op::OpSpecConstant:
      if (module.definition(constant.type).op != Op::OpTypeInt || constant[1] != 0) return {};
      return constant[0];
    case Op::OpSpecConstantOp:
      return operation(module, constant, known);
    default:
      return {};
  }
}

}  // namespace

Constants default_values(const Module& module) {
  Constants known;
  for (const Instruction& global : module.globals()) {
    const Value value = evaluate(module, global, known);
    if (value && *value >= 0 && *value <= INT32_MAX)
      known[global.result] = static_cast<std::uint32_t>(*value);
  }
  return known;
}

}  // namespace ferry::spirv
