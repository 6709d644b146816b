#include "spirv/debug_variables.hpp"

#include <map>

#include "spirv/debug_info.hpp"
#include "spirv/limits.hpp"

namespace ferry::spirv {
namespace {

/// The debug variables that describe `variable` and follow it. A compiler may give each member of
/// a block its own.
std::vector<const Instruction*> debug_variables_of(const Module& module, const Variable& variable) {
  std::vector<const Instruction*> found;
  // The obstacles reserve ids for the moves alone, so a module that is short of ids gets no copies.
  if (module.bound() > max_bound / 2) return found;
  bool is_declared = false;
  for (const Instruction& global : module.globals()) {
    is_declared = is_declared || global.result == variable.id;
    if (is_declared && debug_info::is_variable(module, global) &&
        global[debug_info::variable_operand] == variable.id)
      found.push_back(&global);
  }
  return found;
}

/// The name that the debug variable gives. An anonymous block goes by the name of its type.
std::string shown_name(const Module& module, const Instruction& debug, const Variable& variable) {
  const std::string name =
      module.definition(debug[debug_info::name_operand]).string_at(0, longest_name);
  return name.empty() ? module.name(variable.type).substr(0, longest_name) : name;
}

/// A structure's members, without a runtime array.
Words sized_members(const Module& module, const Instruction& structure) {
  Words members = structure.operands;
  if (!members.empty() && module.definition(members.back()).op == Op::OpTypeRuntimeArray)
    members.pop_back();
  return members;
}

std::uint32_t length_of(const Module& module, const Instruction& array) {
  return module.definition(array[1])[0];
}

/// Whether a private variable may hold the type. It takes the type's parts from `parts_left`.
bool fits_in_copy(const Module& module, Id id, std::size_t& parts_left) {
  using spv::Capability;
  if (parts_left == 0) return false;
  --parts_left;
  const Instruction* type = &module.definition(id);
  if (type->op == Op::OpTypeStruct) {
    for (const Id member : sized_members(module, *type))
      if (!fits_in_copy(module, member, parts_left)) return false;
    return true;
  }
  if (type->op == Op::OpTypeArray) {
    for (std::uint32_t i = 0; i < length_of(module, *type); ++i)
      if (!fits_in_copy(module, (*type)[0], parts_left)) return false;
    return true;
  }
  if (type->op == Op::OpTypeMatrix) type = &module.definition((*type)[0]);
  if (type->op == Op::OpTypeVector) type = &module.definition((*type)[0]);
  if (type->op == Op::OpTypePointer || (*type)[0] >= 32) return true;
  if (type->op == Op::OpTypeFloat) return module.has_capability(Capability::Float16);
  return module.has_capability((*type)[0] == 16 ? Capability::Int16 : Capability::Int8);
}

/// Copies a value out of a buffer. Vulkan allows no offsets or strides in a private variable, so
/// the copy has structures and arrays of its own, which are declared before `declared_at`.
class BlockCopier {
 public:
  BlockCopier(const Module& module, const Instruction& declared_at, const Instruction& start,
              StageEditor& editor)
      : module_(module), declared_at_(declared_at), start_(start), editor_(editor) {}

  Id without_layout(Id id) {
    const Instruction& type = module_.definition(id);
    if (type.op != Op::OpTypeStruct && type.op != Op::OpTypeArray) return id;
    if (const auto known = types_.find(id); known != types_.end()) return known->second;
    const bool is_array = type.op == Op::OpTypeArray;
    Words operands = is_array ? Words{type[0]} : sized_members(module_, type);
    for (Id& part : operands) part = without_layout(part);
    if (is_array) operands.push_back(type[1]);
    const Id copy = editor_.compute_before(declared_at_, type.op, 0, operands);
    for (std::uint32_t i = 0; !is_array && i < operands.size(); ++i)
      editor_.name_member(copy, i, module_.name({id, i}));
    return types_[id] = copy;
  }

  /// Loads through `pointer`, and returns a value of the type without_layout(id).
  Id load(Id pointer, Id id) {
    const Instruction& type = module_.definition(id);
    if (type.op != Op::OpTypeStruct && type.op != Op::OpTypeArray)
      return editor_.compute_before(start_, Op::OpLoad, id, {pointer});
    const Words parts = type.op == Op::OpTypeArray ? Words(length_of(module_, type), type[0])
                                                   : sized_members(module_, type);
    Words values;
    for (const Id part : parts) {
      const Id index = editor_.int_constant(static_cast<std::uint32_t>(values.size()));
      const Id to_part = editor_.pointer_type(spv::StorageClass::StorageBuffer, part);
      values.push_back(
          load(editor_.compute_before(start_, Op::OpAccessChain, to_part, {pointer, index}), part));
    }
    return editor_.compute_before(start_, Op::OpCompositeConstruct, without_layout(id), values);
  }

 private:
  const Module& module_;
  const Instruction& declared_at_;
  const Instruction& start_;
  StageEditor& editor_;
  std::map<Id, Id> types_;
};

/// The debug type of the block's copy, which lacks the member for a runtime array.
Id debug_type_of_copy(const Module& module, const Instruction& debug, const Variable& block,
                      StageEditor& editor) {
  const Instruction& structure = module.definition(block.type);
  const Instruction& described = module.definition(debug[debug_info::type_operand]);
  const std::size_t kept =
      debug_info::first_member_operand + sized_members(module, structure).size();
  if (described[1] != debug_info::type_composite || described.operands.size() != kept + 1)
    return debug[debug_info::type_operand];
  Words operands = described.operands;
  operands.pop_back();
  return editor.compute_before(debug, described.op, described.type, std::move(operands));
}

}  // namespace

bool can_show_block(const Module& module, const Variable& block) {
  std::size_t parts_left = max_debug_copy_parts;
  return !debug_variables_of(module, block).empty() && fits_in_copy(module, block.type, parts_left);
}

void show_block(const Module& module, const Variable& block, Id source, const Instruction& start,
                StageEditor& editor) {
  const auto described = debug_variables_of(module, block);
  const Instruction& first = *described.front();
  BlockCopier copier(module, first, start, editor);
  const std::string name = described.size() == 1 ? shown_name(module, first, block)
                                                 : module.name(block.id).substr(0, longest_name);
  const Id copy = editor.private_before(first, copier.without_layout(block.type), name);
  const Id value = copier.load(source, block.type);
  editor.insert_before(start, {.op = Op::OpStore, .operands = {copy, value}});
  for (const Instruction* debug : described)
    editor.redirect_debug_variable(*debug, debug_type_of_copy(module, *debug, block, editor), copy);
}

void show_number(const Module& module, const Variable& variable, Id number,
                 const Instruction& start, StageEditor& editor, std::string_view name) {
  const auto described = debug_variables_of(module, variable);
  if (described.empty()) return;
  const Instruction& debug = *described.front();
  const Instruction& own_name = module.definition(debug[debug_info::name_operand]);
  // The type of the line number is the one integer type that is sure to be declared by then.
  const Instruction& unsigned_type = module.type_of(debug[debug_info::line_operand]);
  if (own_name.op != Op::OpString || unsigned_type.op != Op::OpTypeInt) return;
  const auto string = [&](std::string_view text) {
    return editor.compute_before(own_name, Op::OpString, 0, with_string({}, text));
  };
  const auto constant = [&](std::uint32_t value) {
    return editor.compute_before(debug, Op::OpConstant, unsigned_type.result, {value});
  };

  const Id copy =
      editor.private_before(debug, unsigned_type.result,
                            name.empty() ? shown_name(module, debug, variable) : std::string(name));
  const Id loaded = editor.compute_before(start, Op::OpLoad, editor.int_type(), {number});
  const Id value = editor.compute_before(start, Op::OpBitcast, unsigned_type.result, {loaded});
  editor.insert_before(start, {.op = Op::OpStore, .operands = {copy, value}});

  const Id type =
      editor.compute_before(debug, Op::OpExtInst, debug.type,
                            {debug[0], debug_info::type_basic, string("uint"), constant(32),
                             constant(debug_info::unsigned_encoding), constant(0)});
  if (name.empty()) return editor.redirect_debug_variable(debug, type, copy);
  Words added = debug.operands;
  added[debug_info::name_operand] = added[debug_info::linkage_name_operand] = string(name);
  added[debug_info::type_operand] = type;
  added[debug_info::variable_operand] = copy;
  editor.compute_before(debug, debug.op, debug.type, std::move(added));
}

}  // namespace ferry::spirv
