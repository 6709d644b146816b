#include "shader/constants.hpp"

#include <algorithm>
#include <iterator>

#include "message.hpp"
#include "shader/limits.hpp"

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

/// Evaluates a module's constants in order, each from those before it.
class Evaluator {
 public:
  using Given = std::unordered_map<std::uint32_t, std::uint32_t>;

  Evaluator(const Module& module, Given given) : module_(module), given_(std::move(given)) {}

  Constants run() && {
    for (const Instruction& global : module_.globals()) {
      assumed_.clear();
      const Value value = evaluate(global);
      if (value && *value >= 0 && *value <= INT32_MAX && assumed_.size() <= max_assumed_constants)
        known_[global.result] = {static_cast<std::uint32_t>(*value), assumed_};
    }
    return std::move(known_);
  }

 private:
  Value evaluate(const Instruction& constant) {
    switch (constant.op) {
      case Op::OpConstantTrue:
      case Op::OpSpecConstantTrue:
        return specialized(constant, 1) != 0;
      case Op::OpConstantFalse:
      case Op::OpSpecConstantFalse:
        return specialized(constant, 0) != 0;
      case Op::OpConstant:
      case Op::OpSpecConstant:
        if (module_.definition(constant.type).op != Op::OpTypeInt) return {};
        return specialized(constant, constant[1] == 0 ? constant[0] : Value{});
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
    if (op == Op::OpCompositeExtract)  // such as gl_WorkGroupSize.x
      return operand(module_.definition(constant[1])[constant[2]]);
    const Value first = operand(constant[1]);
    if (!first) return {};
    const Value second = operand(constant[2]);
    if (op != Op::OpSelect) return second ? binary(op, *first, *second) : Value{};
    const Value third = operand(constant[3]);  // so that one message can list all that may matter
    return *first != 0 ? second : third;
  }

  Value operand(Id id) {
    const auto found = known_.find(id);
    if (found == known_.end()) return {};
    assumed_ = union_of(assumed_, found->second.assumed);
    return found->second.value;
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

}  // namespace ferry::spirv
