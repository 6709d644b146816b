#include "spirv/block_uses.hpp"

#include <algorithm>
#include <unordered_set>

#include "message.hpp"
#include "spirv/opcodes.hpp"

namespace ferry::spirv {
namespace {

/// Whether the memory operands from `first` on hold wherever the block goes.
bool has_plain_access(const Instruction& access, std::size_t first) {
  constexpr std::uint32_t least_alignment = 16;  // of a record's fields
  for (std::size_t at = first; at < access.operands.size(); ++at) {
    const bool aligned = access[at] == word(spv::MemoryAccessMask::Aligned);
    if (aligned ? access[++at] > least_alignment : access[at] != 0) return false;
  }
  return true;
}

bool is_movable(const Module& module, const BlockUses& block, const Instruction& use,
                const std::unordered_set<Id>& pointers) {
  if (block.array_member && use[pointer_operand(use)] == block.variable->id) {
    if (use.op == Op::OpArrayLength) return use[1] == block.array_member;
    const Instruction& member = module.definition(use[1]);
    if (!use.is_access_chain() || member.op != Op::OpConstant) return false;
  }
  if (makes_pointer(use)) return pointers.contains(use.result);
  if (use.op == Op::OpLoad) return has_plain_access(use, 1);
  return use.op == Op::OpCopyMemory && !pointers.contains(use[0]) && has_plain_access(use, 2);
}

}  // namespace

BlockUses find_uses(const Shader& shader, Slot slot) {
  const Module& module = shader.parsed();
  BlockUses uses;
  for (const Variable& variable : shader.parsed_entry().variables) {
    if (variable.slot != slot || !variable.used) continue;
    if (uses.variable) return {.obstacle = "reads it through more than one variable"};
    uses.variable = &variable;
  }
  if (!uses.variable) return uses;
  if (const Words& members = module.definition(uses.variable->type).operands;
      !members.empty() && module.definition(members.back()).op == Op::OpTypeRuntimeArray)
    uses.array_member = static_cast<std::uint32_t>(members.size() - 1);

  // One pass finds them all, since SPIR-V puts a definition before the uses that it dominates.
  const auto code = code_of(module, shader.parsed_entry());
  std::unordered_set<Id> pointers{uses.variable->id};
  for (const Instruction* each : code)
    if (makes_pointer(*each) && pointers.contains((*each)[0]) && module.storage_of(each->result))
      pointers.insert(each->result);

  for (const Instruction* each : code) {
    const auto ids = each->possible_ids();
    if (std::none_of(ids.begin(), ids.end(), [&](Id id) { return pointers.contains(id); }))
      continue;
    if (!is_movable(module, uses, *each, pointers) ||
        !pointers.contains((*each)[pointer_operand(*each)]))
      return {.obstacle = text("uses a pointer into it in ", describe(module, *each),
                               ", in a way that ferry does not rewrite")};
    uses.instructions.push_back(each);
  }
  return uses;
}

}  // namespace ferry::spirv
