#include "spirv/texture_uses.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "message.hpp"
#include "spirv/opcodes.hpp"

namespace ferry::spirv {
namespace {

bool takes_pointer(Op op) {
  return op == Op::OpLoad || op == Op::OpCopyObject || op == Op::OpFunctionCall;
}

bool reads_image(Op op) {
  return among(op, Op::OpImageSampleImplicitLod, Op::OpImageQuerySamples) ||
         among(op, Op::OpImageSparseSampleImplicitLod, Op::OpImageSparseDrefGather);
}

/// The ids that `use` hands `texture` on to; nothing if it does something else with it.
std::optional<Words> receivers(const Module& module, const Instruction& use, Id texture) {
  if (use.op == Op::OpFunctionCall) {
    Words parameters;
    std::size_t argument = 0;
    for (const Instruction& each : module.function(use[0])) {
      if (each.op == Op::OpLabel) break;
      if (each.op == Op::OpFunctionParameter && use[++argument] == texture)
        parameters.push_back(each.result);
    }
    return parameters;
  }
  if (takes_pointer(use.op) || use.op == Op::OpSampledImage || use.op == Op::OpImage)
    return Words{use.result};
  return reads_image(use.op) ? std::optional(Words{}) : std::nullopt;
}

}  // namespace

TextureUses find_texture_uses(const Shader& shader, std::span<const Slot> slots) {
  const Module& module = shader.parsed();
  TextureUses uses;
  Words pending;
  for (const Variable& variable : shader.parsed_entry().variables) {
    if (!variable.used || !variable.slot || std::ranges::count(slots, *variable.slot) == 0)
      continue;
    uses.variables.push_back(&variable);
    pending.push_back(variable.id);
  }
  const std::unordered_set<Id> variables(pending.begin(), pending.end());
  const auto is_variable = [&](Id id) { return variables.contains(id); };

  std::unordered_map<Id, std::vector<const Instruction*>> users;
  for (const Instruction* each : code_of(module, shader.parsed_entry())) {
    const auto ids = each->possible_ids();
    for (const Id id : ids) {
      auto& of_id = users[id];
      if (of_id.empty() || of_id.back() != each) of_id.push_back(each);
    }
    if (takes_pointer(each->op) && std::ranges::any_of(ids, is_variable))
      uses.instructions.push_back(each);
  }

  std::unordered_set<Id> seen = variables;
  while (!pending.empty()) {
    const Id texture = pending.back();
    pending.pop_back();
    for (const Instruction* use : users[texture]) {
      const auto next = receivers(module, *use, texture);
      if (!next || (is_variable(texture) && !takes_pointer(use->op)))
        return {.obstacle = text("uses it in ", describe(module, *use),
                                 ", in a way that ferry does not rewrite")};
      for (const Id id : *next) {
        if (!seen.insert(id).second) continue;
        pending.push_back(id);
        uses.derived.push_back(id);
      }
    }
  }
  return uses;
}

}  // namespace ferry::spirv
