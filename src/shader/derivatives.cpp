#include <ferry/shader/rewrite.hpp>

#include <algorithm>

#include "shader/dependence.hpp"

namespace ferry {
namespace {

using namespace spirv;

/// The operand that the instruction compares between neighbouring fragments, if there is one.
std::optional<Id> differentiated_by(const Instruction& instruction) {
  if (among(instruction.op, Op::OpDPdx, Op::OpFwidthCoarse)) return instruction[0];
  switch (instruction.op) {
    case Op::OpImageSampleImplicitLod:
    case Op::OpImageSampleDrefImplicitLod:
    case Op::OpImageSampleProjImplicitLod:
    case Op::OpImageSampleProjDrefImplicitLod:
    case Op::OpImageSparseSampleImplicitLod:
    case Op::OpImageSparseSampleDrefImplicitLod:
    case Op::OpImageQueryLod:
      return instruction[1];
    default:
      return std::nullopt;
  }
}

}  // namespace

bool feeds_derivative(const Shader& shader, Slot slot) {
  if (shader.stage() != Stage::fragment) return false;
  std::vector<Id> sources;
  for (const Variable& variable : shader.parsed_entry().variables) {
    if (variable.slot == slot) sources.push_back(variable.id);
  }
  const auto from_block = dependents(shader, std::move(sources));
  return std::ranges::any_of(code_of(shader.parsed(), shader.parsed_entry()),
                             [&](const Instruction* instruction) {
                               const auto operand = differentiated_by(*instruction);
                               return operand && from_block.contains(*operand);
                             });
}

}  // namespace ferry
