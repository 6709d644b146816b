#include "spirv/stage_editor.hpp"

#include "message.hpp"
#include "spirv/debug_info.hpp"
#include "spirv/opcodes.hpp"

namespace ferry::spirv {
namespace {

/// The instructions of the functions that the entry point can't call.
std::vector<const Instruction*> foreign_code(const Module& module, const EntryPoint& entry) {
  const std::unordered_set<Id> own(entry.functions.begin(), entry.functions.end());
  std::vector<const Instruction*> code;
  for (const Instruction& start : module.instructions()) {
    if (start.op != Op::OpFunction || own.contains(start.result)) continue;
    for (const Instruction& instruction : module.function(start.result))
      code.push_back(&instruction);
  }
  return code;
}

/// What may refer to a variable, besides annotations and the code that runs.
std::vector<const Instruction*> onlookers(const Module& module) {
  std::vector<const Instruction*> found;
  bool past_preamble = false;
  for (const Instruction& global : module.globals()) {
    past_preamble = past_preamble || among(global.op, Op::OpTypeVoid, Op::OpTypeForwardPointer);
    if (past_preamble && !debug_info::is_variable(module, global)) found.push_back(&global);
  }
  for (const Instruction& instruction : module.instructions().subspan(module.globals().size()))
    if (module.is_non_semantic(instruction)) found.push_back(&instruction);
  return found;
}

}  // namespace

std::optional<std::string> removal_obstacle(const Shader& shader, std::optional<Slot> slot,
                                            Id other) {
  const Module& module = shader.parsed();
  const EntryPoint& entry = shader.parsed_entry();
  for (const Instruction& global : module.globals())
    if (global.op == Op::OpDecorationGroup)
      return "uses decoration groups, which ferry does not rewrite";

  std::unordered_set<Id> removed(entry.foreign_resources.begin(), entry.foreign_resources.end());
  for (const Variable& variable : entry.variables)
    if ((slot && variable.slot == slot) || variable.id == other) removed.insert(variable.id);
  for (const Instruction* instruction : foreign_code(module, entry)) {
    // Without knowing its result, we could leave a decoration of it behind.
    if (instruction->result == 0 && !is_understood(module, *instruction))
      return text("shares its module with ", describe(module, *instruction),
                  ", which ferry does not know");
    if (instruction->result != 0) removed.insert(instruction->result);
  }
  for (const Instruction* onlooker : onlookers(module)) {
    if (removed.contains(onlooker->result)) continue;
    for (const Id id : onlooker->possible_ids())
      if (removed.contains(id))
        return text("refers to %", id, ", which would have to go, in ",
                    describe(module, *onlooker));
  }
  return std::nullopt;
}

StageEditor::StageEditor(const Shader& shader)
    : Editor(shader.parsed()),
      source_(shader.parsed()),
      entry_(shader.parsed_entry()),
      listed_(entry_.listed) {
  const Instruction& own = source_.globals()[entry_.position];
  for (const Instruction& global : source_.globals()) {
    const bool is_mode = global.op == Op::OpExecutionMode || global.op == Op::OpExecutionModeId;
    if (is_mode ? global[0] != own[1] : global.op == Op::OpEntryPoint && &global != &own)
      remove(global);
  }
  for (const Instruction* instruction : foreign_code(source_, entry_)) remove(*instruction);
  for (const Id resource : entry_.foreign_resources) remove(source_.definition(resource));
}

void StageEditor::remove_variables(Slot slot, Id kept) {
  for (const Variable& variable : entry_.variables)
    if (variable.slot == slot && variable.id != kept) remove(source_.definition(variable.id));
}

Id StageEditor::global(spv::StorageClass storage, Id pointee, std::string_view name) {
  return list(variable(storage, pointee, name), storage);
}

Id StageEditor::private_before(const Instruction& at, Id pointee, std::string_view name) {
  constexpr auto storage = spv::StorageClass::Private;
  const Id type = compute_before(at, Op::OpTypePointer, 0, {word(storage), pointee});
  const Id id = compute_before(at, Op::OpVariable, type, {word(storage)});
  annotate({.op = Op::OpName, .operands = with_string({id}, name)});
  return list(id, storage);
}

void StageEditor::redirect_debug_variable(const Instruction& debug, Id type, Id variable) {
  Instruction changed = debug;
  changed.operands[debug_info::type_operand] = type;
  changed.operands[debug_info::variable_operand] = variable;
  replace(debug, std::move(changed));
  redirected_.insert(&debug);
}

Id StageEditor::list(Id id, spv::StorageClass storage) {
  constexpr std::uint32_t spirv_1_4 = 0x10400;
  const bool is_varying =
      storage == spv::StorageClass::Input || storage == spv::StorageClass::Output;
  if (is_varying || source_.version() >= spirv_1_4) listed_.push_back(id);
  return id;
}

Id StageEditor::resource(spv::StorageClass storage, Id pointee, Slot slot, std::string_view name) {
  const Id id = global(storage, pointee, name);
  decorate(id, spv::Decoration::DescriptorSet, {slot.set});
  decorate(id, spv::Decoration::Binding, {slot.binding});
  return id;
}

Id StageEditor::storage_array(Id element, std::uint32_t stride, Slot slot, std::string_view name) {
  using spv::Decoration;
  constexpr std::uint32_t spirv_1_3 = 0x10300;
  const Id array = declare(Op::OpTypeRuntimeArray, 0, {element});
  decorate(array, Decoration::ArrayStride, {stride});
  const Id block = declare(Op::OpTypeStruct, 0, {array});
  decorate(block, Decoration::Block);
  decorate({block, 0}, Decoration::Offset, {0});
  decorate({block, 0}, Decoration::NonWritable);
  name_member(block, 0, "at");
  if (source_.version() < spirv_1_3) require_extension("SPV_KHR_storage_buffer_storage_class");
  return resource(spv::StorageClass::StorageBuffer, block, slot, name);
}

void StageEditor::mark_nonuniform(Id id) {
  constexpr std::uint32_t spirv_1_5 = 0x10500;
  if (nonuniform_.empty()) {
    if (source_.version() < spirv_1_5) require_extension("SPV_EXT_descriptor_indexing");
    require_capability(spv::Capability::ShaderNonUniform);
    require_capability(spv::Capability::SampledImageArrayNonUniformIndexing);
  }
  if (nonuniform_.insert(id).second && !source_.decoration(id, spv::Decoration::NonUniform))
    decorate(id, spv::Decoration::NonUniform);
}

Words StageEditor::finish() {
  const Instruction& own = source_.globals()[entry_.position];
  Instruction changed{.op = own.op, .operands = with_string({own[0], own[1]}, entry_.name)};
  for (const Id variable : listed_)
    if (!is_removed(variable)) changed.operands.push_back(variable);
  replace(own, std::move(changed));

  for (const Instruction& global : source_.globals()) {
    if (!debug_info::is_variable(source_, global) || redirected_.contains(&global) ||
        !is_removed(global[debug_info::variable_operand]))
      continue;
    const Id none =
        compute_before(global, Op::OpExtInst, global.type, {global[0], debug_info::none});
    redirect_debug_variable(global, global[debug_info::type_operand], none);
  }
  return encode();
}

}  // namespace ferry::spirv
