#include "spirv/editor.hpp"

#include <algorithm>

#include "spirv/limits.hpp"

namespace ferry::spirv {
namespace {

bool is_name(Op op) { return op == Op::OpName || op == Op::OpMemberName; }

bool may_precede_names(Op op) {
  return among(op, Op::OpSourceContinued, Op::OpString) || op == Op::OpEntryPoint ||
         op == Op::OpExecutionMode || op == Op::OpExecutionModeId;
}

}  // namespace

Editor::Editor(const Module& module) : module_(module), bound_(module.bound()) {
  std::size_t end = 0;
  for (const Instruction& global : module.globals()) {
    ++end;
    const Op op = global.op;
    if (op == Op::OpCapability || op == Op::OpExtension) extensions_end_ = end;
    if (may_precede_names(op)) names_end_ = end;
    if (may_precede_names(op) || op == Op::OpModuleProcessed || global.is_annotation())
      decorations_end_ = end;
    if (op == Op::OpTypeBool || op == Op::OpTypeInt || op == Op::OpTypeVector ||
        op == Op::OpTypePointer || op == Op::OpConstant || op == Op::OpTypeVoid ||
        op == Op::OpTypeFunction)
      reusable_.emplace(std::tuple(op, global.type, global.operands), global.result);
  }
}

Editor::Change& Editor::change_at(const Instruction& at) {
  return changes_[static_cast<std::size_t>(&at - module_.instructions().data())];
}

Id Editor::insert_before(const Instruction& at, Instruction added) {
  return change_at(at).before.emplace_back(std::move(added)).result;
}

Id Editor::compute_before(const Instruction& at, Op op, Id type, Words operands) {
  return insert_before(at, {op, type, new_id(), std::move(operands)});
}

void Editor::replace(const Instruction& at, Instruction replacement) {
  change_at(at).replacement = std::move(replacement);
}

void Editor::remove(const Instruction& at) {
  change_at(at).removed = true;
  if (at.result != 0) removed_.insert(at.result);
}

Id Editor::declare(Op op, Id type, Words operands) {
  declarations_.push_back({op, type, new_id(), std::move(operands)});
  return declarations_.back().result;
}

Id Editor::find_or_declare(Op op, Id type, const Words& operands) {
  Id& id = reusable_[{op, type, operands}];
  if (id == 0) id = declare(op, type, operands);
  return id;
}

Id Editor::void_type() { return find_or_declare(Op::OpTypeVoid, 0, {}); }

Id Editor::bool_type() { return find_or_declare(Op::OpTypeBool, 0, {}); }

Id Editor::int_type() { return find_or_declare(Op::OpTypeInt, 0, {32, 1}); }

Id Editor::uint_type() { return find_or_declare(Op::OpTypeInt, 0, {32, 0}); }

Id Editor::int_vector_type(std::uint32_t count) {
  return find_or_declare(Op::OpTypeVector, 0, {int_type(), count});
}

Id Editor::int_constant(std::uint32_t value) { return constant(int_type(), {value}); }

Id Editor::constant(Id type, const Words& value) {
  return find_or_declare(Op::OpConstant, type, value);
}

Id Editor::pointer_type(spv::StorageClass storage, Id pointee) {
  return find_or_declare(Op::OpTypePointer, 0, {word(storage), pointee});
}

Id Editor::variable(spv::StorageClass storage, Id pointee, std::string_view name) {
  const Id id = declare(Op::OpVariable, pointer_type(storage, pointee), {word(storage)});
  annotate({.op = Op::OpName, .operands = with_string({id}, name)});
  return id;
}

void Editor::annotate(Instruction annotation) {
  (is_name(annotation.op) ? names_ : decorations_).push_back(std::move(annotation));
}

void Editor::decorate(Target target, spv::Decoration kind, const Words& literals) {
  Instruction decoration{.op = Op::OpDecorate, .operands = {target.id, word(kind)}};
  if (target.member != Target::whole)
    decoration = {.op = Op::OpMemberDecorate, .operands = {target.id, target.member, word(kind)}};
  for (const std::uint32_t literal : literals) decoration.operands.push_back(literal);
  annotate(std::move(decoration));
}

void Editor::name_member(Id structure, std::uint32_t member, std::string_view name) {
  if (name.empty() || name.size() > 2 * longest_name) return;
  annotate({.op = Op::OpMemberName, .operands = with_string({structure, member}, name)});
}

void Editor::require_extension(std::string_view name) {
  const auto is_it = [&](const Instruction& each) {
    return each.op == Op::OpExtension && each.string_at(0) == name;
  };
  if (std::ranges::none_of(module_.globals(), is_it) && std::ranges::none_of(extensions_, is_it))
    extensions_.push_back({.op = Op::OpExtension, .operands = with_string({}, name)});
}

void Editor::require_capability(spv::Capability capability) {
  if (!module_.has_capability(capability))
    capabilities_.push_back({.op = Op::OpCapability, .operands = {word(capability)}});
}

bool Editor::annotates_removed(const Instruction& instruction) const {
  if (!instruction.is_annotation()) return false;
  // OpDecorateId ties a buffer to its counter, and either may go.
  return is_removed(instruction[0]) ||
         (instruction.op == Op::OpDecorateId && is_removed(instruction[2]));
}

Words Editor::encode() const {
  Words words{spv::MagicNumber, module_.version(), module_.generator(), bound_, 0};
  const auto write = [&](const std::vector<Instruction>& added) {
    for (const Instruction& instruction : added) instruction.encode(words);
  };
  write(capabilities_);
  const Change unchanged;
  std::size_t position = 0;
  for (const Instruction& original : module_.instructions()) {
    if (position == extensions_end_) write(extensions_);
    if (position == names_end_) write(names_);
    if (position == decorations_end_) write(decorations_);
    if (position == module_.globals().size()) write(declarations_);
    const auto found = changes_.find(position++);
    const Change& change = found == changes_.end() ? unchanged : found->second;
    write(change.before);
    if (change.removed || annotates_removed(original)) continue;
    (change.replacement ? *change.replacement : original).encode(words);
  }
  write(functions_);
  return words;
}

FunctionBuilder::FunctionBuilder(Editor& editor, Id result_type, const Words& parameters,
                                 std::string_view name)
    : editor_(editor) {
  Words signature{result_type};
  for (const Id type : parameters) signature.push_back(type);
  const Id id = compute(Op::OpFunction, result_type,
                        {word(spv::FunctionControlMask::MaskNone),
                         editor.find_or_declare(Op::OpTypeFunction, 0, signature)});
  editor.annotate({.op = Op::OpName, .operands = with_string({id}, name)});
  for (const Id type : parameters) compute(Op::OpFunctionParameter, type, {});
  begin_block(editor.new_id());
}

void FunctionBuilder::begin_block(Id label) { block_ = compute(Op::OpLabel, 0, {}, label); }

Id FunctionBuilder::compute(Op op, Id type, Words operands, Id result) {
  code_.push_back({op, type, result != 0 ? result : editor_.new_id(), std::move(operands)});
  return code_.back().result;
}

void FunctionBuilder::add(Op op, Words operands) {
  code_.push_back({.op = op, .operands = std::move(operands)});
}

Id FunctionBuilder::finish() {
  add(Op::OpFunctionEnd);
  editor_.functions_.insert(editor_.functions_.end(), code_.begin(), code_.end());
  return code_.front().result;
}

}  // namespace ferry::spirv
