#include "spirv/dependence.hpp"

namespace ferry::spirv {
namespace {

using Class = spv::StorageClass;

/// The pointers through which an instruction may write: all that it takes, unless we know better.
std::vector<Id> written_by(const Instruction& instruction) {
  switch (instruction.op) {
    case Op::OpStore:
    case Op::OpCopyMemory:
      return {instruction[0]};
    case Op::OpLoad:
    case Op::OpAccessChain:
    case Op::OpInBoundsAccessChain:
    case Op::OpPtrAccessChain:
    case Op::OpArrayLength:
    case Op::OpCopyObject:
    case Op::OpFunctionCall:  // the callee's own instructions do the writing
      return {};
    default:
      return instruction.possible_ids();
  }
}

/// The branches of the form `if (c) discard;`, which change no value that is computed after them.
std::unordered_set<const Instruction*> bare_discards(std::vector<const Instruction*> code) {
  std::erase_if(code,
                [](auto* each) { return each->op == Op::OpLine || each->op == Op::OpNoLine; });
  std::unordered_map<Id, std::size_t> labels;
  for (std::size_t at = 0; at < code.size(); ++at)
    if (code[at]->op == Op::OpLabel) labels[code[at]->result] = at;

  const Instruction nothing;
  const auto in_block = [&](Id label, std::size_t index) -> const Instruction& {
    const auto found = labels.find(label);
    const std::size_t at = found == labels.end() ? code.size() : found->second + 1 + index;
    return at < code.size() ? *code[at] : nothing;
  };
  const auto only_discards = [&](Id side, Id merge) {
    const Op first = in_block(side, 0).op;
    if (first == Op::OpKill || first == Op::OpTerminateInvocation) return true;
    const Instruction& next = in_block(side, 1);
    return first == Op::OpDemoteToHelperInvocation && next.op == Op::OpBranch && next[0] == merge &&
           in_block(merge, 0).op != Op::OpPhi;
  };

  std::unordered_set<const Instruction*> found;
  for (std::size_t at = 1; at < code.size(); ++at) {
    const Instruction& branch = *code[at];
    if (branch.op != Op::OpBranchConditional || code[at - 1]->op != Op::OpSelectionMerge) continue;
    const Id merge = (*code[at - 1])[0];
    if ((branch[2] == merge && only_discards(branch[1], merge)) ||
        (branch[1] == merge && only_discards(branch[2], merge)))
      found.insert(&branch);
  }
  return found;
}

/// Which ids influence which.
class Flow {
 public:
  explicit Flow(const Shader& shader)
      : module_(shader.parsed()),
        code_(code_of(module_, shader.parsed_entry())),
        discards_(bare_discards(code_)),
        control_(module_.bound()),
        discarded_(control_ + 1) {
    link(control_, discarded_);
    for (const Variable& variable : shader.parsed_entry().variables) {
      const auto built_in = module_.decoration(variable.id, spv::Decoration::BuiltIn);
      if (built_in == word(spv::BuiltIn::HelperInvocation)) link(discarded_, variable.id);
    }
    Id function = 0;
    Id spare = discarded_;
    for (const Instruction* instruction : code_) {
      if (instruction->op == Op::OpFunction) function = instruction->result;
      if (instruction->op == Op::OpFunctionParameter)
        parameters_[function].push_back(instruction->result);
    }
    for (const Instruction* instruction : code_) {
      if (instruction->op == Op::OpFunction) function = instruction->result;
      add_data(*instruction, instruction->result != 0 ? instruction->result : ++spare);
      add_control(*instruction, function);
    }
  }

  [[nodiscard]] std::unordered_set<Id> reach(std::vector<Id> pending) const {
    std::unordered_set<Id> reached;
    while (!pending.empty()) {
      const Id id = pending.back();
      pending.pop_back();
      const auto next = edges_.find(id);
      if (reached.insert(id).second && next != edges_.end())
        pending.insert(pending.end(), next->second.begin(), next->second.end());
    }
    return reached;
  }

 private:
  void link(Id from, Id to) { edges_[from].push_back(to); }

  [[nodiscard]] bool is_local(Id pointer) const {
    const auto storage = module_.storage_of(pointer);
    return storage && !is_shared(*storage) && storage != Class::UniformConstant &&
           storage != Class::PushConstant && storage != Class::Input;
  }

  void add_data(const Instruction& instruction, Id outcome) {
    for (const Id operand : instruction.possible_ids()) {
      link(operand, outcome);
      if (is_local(instruction.result) && is_local(operand)) link(outcome, operand);  // they alias
    }
    for (const Id pointer : written_by(instruction)) {
      if (!is_local(pointer)) continue;
      link(outcome, pointer);
      link(control_, pointer);
    }
  }

  void add_control(const Instruction& instruction, Id function) {
    switch (instruction.op) {
      case Op::OpBranchConditional:
        return link(instruction[0], discards_.contains(&instruction) ? discarded_ : control_);
      case Op::OpIsHelperInvocationEXT:
        return link(discarded_, instruction.result);
      case Op::OpSwitch:
        return link(instruction[0], control_);
      case Op::OpPhi:
        return link(control_, instruction.result);
      case Op::OpReturnValue:  // a call has the function as an operand
        link(instruction[0], function);
        return link(control_, function);
      case Op::OpFunctionCall:
        return add_arguments(instruction);
      default:
        return;
    }
  }

  void add_arguments(const Instruction& call) {
    std::size_t next = 1;
    for (const Id parameter : parameters_[call[0]]) {
      if (next >= call.operands.size()) return;
      const Id argument = call[next++];
      link(argument, parameter);
      if (is_local(argument)) link(parameter, argument);
    }
  }

  const Module& module_;
  std::vector<const Instruction*> code_;
  std::unordered_set<const Instruction*> discards_;
  /// Stands for the path that an invocation takes.
  Id control_;
  /// Stands for whether it has been discarded. The ids after it stand for stores.
  Id discarded_;
  std::unordered_map<Id, std::vector<Id>> edges_;
  /// Of each function.
  std::unordered_map<Id, std::vector<Id>> parameters_;
};

}  // namespace

bool is_shared(spv::StorageClass storage) {
  return storage == Class::Uniform || storage == Class::StorageBuffer ||
         storage == Class::PhysicalStorageBuffer || storage == Class::Image;
}

bool writes_shared_memory(const Shader& shader) {
  for (const Instruction* instruction : code_of(shader.parsed(), shader.parsed_entry())) {
    if (instruction->op == Op::OpImageWrite) return true;
    for (const Id pointer : written_by(*instruction)) {
      const auto storage = shader.parsed().storage_of(pointer);
      if (storage && is_shared(*storage)) return true;
    }
  }
  return false;
}

std::unordered_set<Id> dependents(const Shader& shader, std::vector<Id> sources) {
  return Flow(shader).reach(std::move(sources));
}

}  // namespace ferry::spirv
