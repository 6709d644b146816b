#include <ferry/shader/rewrite.hpp>

#include <algorithm>

#include "spirv/dependence.hpp"

namespace ferry {
namespace {

using namespace spirv;

/// The levels, gradients and samples among the image operands whose mask is at `mask_at`.
std::vector<Id> level_operands(const Instruction& instruction, std::size_t mask_at) {
  using Mask = spv::ImageOperandsMask;
  std::vector<Id> levels;
  std::size_t next = mask_at + 1;
  // Their values follow in the order of their bits, and gradients take two.
  for (const Mask operand : {Mask::Bias, Mask::Lod, Mask::Grad, Mask::Grad, Mask::ConstOffset,
                             Mask::Offset, Mask::ConstOffsets, Mask::Sample, Mask::MinLod}) {
    if ((instruction[mask_at] & word(operand)) == 0) continue;
    const Id value = instruction[next++];
    if (operand < Mask::ConstOffset || operand > Mask::ConstOffsets) levels.push_back(value);
  }
  return levels;
}

/// The operands that a driver may compare between neighbouring fragments, or take from one of them
/// for all. Either way the value of a helper invocation reaches the others.
std::vector<Id> shared_between_fragments(const Instruction& instruction) {
  const auto with_coordinate = [&](std::vector<Id> operands) {
    operands.push_back(instruction[1]);
    return operands;
  };
  if (among(instruction.op, Op::OpDPdx, Op::OpFwidthCoarse)) return {instruction[0]};
  switch (instruction.op) {
    case Op::OpImageQueryLod:
    case Op::OpImageQuerySizeLod:
      return {instruction[1]};
    case Op::OpImageSampleImplicitLod:
    case Op::OpImageSampleProjImplicitLod:
    case Op::OpImageSparseSampleImplicitLod:
      return with_coordinate(level_operands(instruction, 2));
    case Op::OpImageSampleDrefImplicitLod:
    case Op::OpImageSampleProjDrefImplicitLod:
    case Op::OpImageSparseSampleDrefImplicitLod:
      return with_coordinate(level_operands(instruction, 3));
    case Op::OpImageSampleExplicitLod:
    case Op::OpImageSampleProjExplicitLod:
    case Op::OpImageSparseSampleExplicitLod:
    case Op::OpImageFetch:
    case Op::OpImageSparseFetch:
    case Op::OpImageRead:
    case Op::OpImageSparseRead:
      return level_operands(instruction, 2);
    case Op::OpImageSampleDrefExplicitLod:
    case Op::OpImageSampleProjDrefExplicitLod:
    case Op::OpImageSparseSampleDrefExplicitLod:
    case Op::OpImageGather:
    case Op::OpImageDrefGather:
    case Op::OpImageSparseGather:
    case Op::OpImageSparseDrefGather:
    case Op::OpImageWrite:
      return level_operands(instruction, 3);
    default:
      return {};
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
  return std::ranges::any_of(
      code_of(shader.parsed(), shader.parsed_entry()), [&](const Instruction* instruction) {
        return std::ranges::any_of(shared_between_fragments(*instruction),
                                   [&](Id operand) { return from_block.contains(operand); });
      });
}

}  // namespace ferry
