#include "spirv/opcodes.hpp"

#include "message.hpp"

namespace ferry::spirv {

bool is_subgroup_operation(const Module& module, const Instruction& instruction) {
  const Op op = instruction.op;
  return among(op, Op::OpGroupAll, Op::OpGroupSMax) ||
         among(op, Op::OpGroupNonUniformElect, Op::OpGroupNonUniformQuadSwap) ||
         among(op, Op::OpSubgroupBallotKHR, Op::OpSubgroupReadInvocationKHR) ||
         among(op, Op::OpGroupIAddNonUniformAMD, Op::OpGroupSMaxNonUniformAMD) ||
         op == Op::OpGroupNonUniformPartitionNV ||
         module.extended_set(instruction) == "SPV_AMD_shader_ballot";
}

bool is_understood(const Module& module, const Instruction& instruction) {
  const Op op = instruction.op;
  if (instruction.is_extended())
    return module.is_non_semantic(instruction) ||
           module.extended_set(instruction) == "GLSL.std.450";
  return op <= Op::OpPtrDiff ||  // the last instruction of the core
         op == Op::OpTerminateInvocation || among(op, Op::OpSDot, Op::OpSUDotAccSat) ||
         among(op, Op::OpRayQueryInitializeKHR, Op::OpRayQueryGetIntersectionTypeKHR) ||
         among(op, Op::OpRayQueryGetRayTMinKHR, Op::OpRayQueryGetIntersectionWorldToObjectKHR) ||
         op == Op::OpBeginInvocationInterlockEXT || op == Op::OpEndInvocationInterlockEXT ||
         op == Op::OpEmitMeshTasksEXT || op == Op::OpSetMeshOutputsEXT ||
         op == Op::OpDemoteToHelperInvocation || op == Op::OpIsHelperInvocationEXT ||
         op == Op::OpAtomicFAddEXT || op == Op::OpAtomicFMinEXT || op == Op::OpAtomicFMaxEXT;
}

std::string describe(const Module& module, const Instruction& instruction) {
  if (instruction.is_extended())
    return text("instruction ", instruction[1], " of '", module.extended_set(instruction), "'");
  if (instruction.op == Op::OpFunctionCall) return "a function call";
  return text("an instruction with opcode ", word(instruction.op));
}

}  // namespace ferry::spirv
