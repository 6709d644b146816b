#include "spirv/instruction.hpp"

namespace ferry::spirv {
namespace {

/// The operands from `first` up to `end` are literals.
struct Literals {
  std::size_t first = 0;
  std::size_t end = 0;
};

constexpr Literals only(std::size_t index) { return {index, index + 1}; }
constexpr Literals from(std::size_t index) { return {index, SIZE_MAX}; }

Literals image_operand_mask(Op op) {
  switch (op) {
    case Op::OpImageSampleImplicitLod:
    case Op::OpImageSampleExplicitLod:
    case Op::OpImageSampleProjImplicitLod:
    case Op::OpImageSampleProjExplicitLod:
    case Op::OpImageFetch:
    case Op::OpImageRead:
    case Op::OpImageSparseSampleImplicitLod:
    case Op::OpImageSparseSampleExplicitLod:
    case Op::OpImageSparseFetch:
    case Op::OpImageSparseRead:
      return only(2);
    case Op::OpImageSampleDrefImplicitLod:
    case Op::OpImageSampleDrefExplicitLod:
    case Op::OpImageSampleProjDrefImplicitLod:
    case Op::OpImageSampleProjDrefExplicitLod:
    case Op::OpImageGather:
    case Op::OpImageDrefGather:
    case Op::OpImageWrite:
    case Op::OpImageSparseSampleDrefImplicitLod:
    case Op::OpImageSparseSampleDrefExplicitLod:
    case Op::OpImageSparseGather:
    case Op::OpImageSparseDrefGather:
      return only(3);
    default:
      return {};
  }
}

// Labels and the scopes of memory operands count as literals: they are neither data nor pointers.
Literals literals_of(Op op) {
  if (among(op, Op::OpTypeVoid, Op::OpSpecConstantComposite)) return from(0);
  switch (op) {
    case Op::OpLine:
    case Op::OpFunction:
    case Op::OpLoopMerge:
    case Op::OpSelectionMerge:
      return from(0);
    case Op::OpLoad:
    case Op::OpArrayLength:
    case Op::OpCompositeExtract:
    case Op::OpBranchConditional:
    case Op::OpSwitch:
      return from(1);
    case Op::OpStore:
    case Op::OpCopyMemory:
    case Op::OpVectorShuffle:
    case Op::OpCompositeInsert:
      return from(2);
    case Op::OpVariable:
    case Op::OpSpecConstantOp:
      return only(0);
    default:
      return image_operand_mask(op);
  }
}

}  // namespace

std::string Instruction::string_at(std::size_t first, std::size_t limit) const {
  std::string letters;
  for (std::size_t byte = 0;; ++byte) {
    const auto letter = static_cast<char>((*this)[first + byte / 4] >> (byte % 4 * 8));
    if (letter == 0 || byte == limit) return letters;
    letters += letter;
  }
}

std::vector<Id> Instruction::possible_ids() const {
  const Literals literals = is_extended() ? Literals{0, 2} : literals_of(op);
  std::vector<Id> ids;
  for (std::size_t index = 0; index < operands.size(); ++index)
    if (index < literals.first || index >= literals.end) ids.push_back(operands[index]);
  return ids;
}

bool Instruction::is_access_chain() const {
  return op == Op::OpAccessChain || op == Op::OpInBoundsAccessChain;
}

bool Instruction::is_extended() const {
  return op == Op::OpExtInst || op == op_ext_inst_with_forward_refs;
}

bool Instruction::is_annotation() const {
  return op == Op::OpName || op == Op::OpMemberName || op == Op::OpDecorate ||
         op == Op::OpMemberDecorate || op == Op::OpDecorateId || op == Op::OpDecorateString ||
         op == Op::OpMemberDecorateString;
}

void Instruction::encode(Words& module) const {
  const std::size_t start = module.size();
  module.push_back(word(op));
  if (type != 0) module.push_back(type);
  if (result != 0) module.push_back(result);
  module.insert(module.end(), operands.begin(), operands.end());
  module[start] |= static_cast<std::uint32_t>(module.size() - start) << spv::WordCountShift;
}

Words with_string(Words operands, std::string_view text) {
  const std::size_t first = operands.size();
  operands.resize(first + text.size() / 4 + 1);
  for (std::size_t byte = 0; byte < text.size(); ++byte)
    operands[first + byte / 4] |= word(static_cast<unsigned char>(text[byte])) << (byte % 4 * 8);
  return operands;
}

}  // namespace ferry::spirv
