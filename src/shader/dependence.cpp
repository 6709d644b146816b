#include "shader/dependence.hpp"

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

/// Which ids influence which.
class Flow {
 public:
  explicit Flow(const Shader& shader) : module_(shader.parsed()), control_(module_.bound()) {
    Id function = 0;
    Id spare = control_;
    for (const Instruction* instruction : code_of(module_, shader.parsed_entry())) {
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
    for (const Instruction& parameter : module_.function(call[0])) {
      if (parameter.op == Op::OpLabel || next == call.operands.size()) return;
      if (parameter.op != Op::OpFunctionParameter) continue;
      const Id argument = call[next++];
      link(argument, parameter.result);
      if (is_local(argument)) link(parameter.result, argument);
    }
  }

  const Module& module_;
  /// Stands for the path that an invocation takes. The ids after it stand for stores.
  Id control_;
  std::unordered_map<Id, std::vector<Id>> edges_;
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
