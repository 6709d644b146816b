#include "spirv/module.hpp"

#include <algorithm>

#include "message.hpp"
#include "spirv/limits.hpp"

namespace ferry::spirv {
namespace {

Result<void> check_header(std::span<const std::uint32_t> words) {
  constexpr std::uint32_t swapped_magic = 0x03022307;
  if (words.size() < Module::header_words)
    return fail(ErrorCode::invalid_shader, "not SPIR-V: ", words.size(),
                " words are too few for a header");
  if (words[0] == swapped_magic)
    return fail(ErrorCode::invalid_shader,
                "the SPIR-V's bytes are in the wrong order for this CPU");
  if (words[0] != spv::MagicNumber)
    return fail(ErrorCode::invalid_shader, "not SPIR-V: the magic number is missing");
  if (words[1] < 0x10000 || words[1] > 0x10600)
    return fail(ErrorCode::unsupported, "the SPIR-V is version ", words[1] >> 16, ".",
                (words[1] >> 8) & 0xff, ", and ferry reads 1.0 to 1.6");
  if (words.size() > max_words)
    return fail(ErrorCode::limit_exceeded, "the SPIR-V has ", words.size(),
                " words, and the limit is ", max_words);
  if (words[3] > max_bound)
    return fail(ErrorCode::limit_exceeded, "the SPIR-V has ", words[3], " ids, and the limit is ",
                max_bound);
  return {};
}

/// Nothing if the words lack the type or the result that their opcode calls for.
std::optional<Instruction> decode(std::span<const std::uint32_t> words, Id bound) {
  Instruction instruction{.op = static_cast<Op>(words[0] & spv::OpCodeMask)};
  bool has_result = true;
  bool has_type = true;
  if (!instruction.is_extended() && instruction.op != op_untyped_variable)
    spv::HasResultAndType(instruction.op, &has_result, &has_type);

  words = words.subspan(1);
  const auto take = [&](Id& id) {
    if (words.empty() || words[0] == 0 || words[0] >= bound) return false;
    id = words[0];
    words = words.subspan(1);
    return true;
  };
  if (has_type && !take(instruction.type)) return std::nullopt;
  if (has_result && !take(instruction.result)) return std::nullopt;
  instruction.operands.assign(words.begin(), words.end());
  return instruction;
}

}  // namespace

Result<Module> Module::parse(std::span<const std::uint32_t> words) {
  if (auto checked = check_header(words); !checked) return checked.error();
  Module module;
  module.version_ = words[1];
  module.generator_ = words[2];
  module.bound_ = words[3];
  for (std::size_t at = header_words; at < words.size();) {
    const std::size_t count = words[at] >> spv::WordCountShift;
    if (count > words.size() - at)
      return fail(ErrorCode::invalid_shader, "the SPIR-V ends inside the instruction at word ", at);
    auto instruction = count == 0 ? std::nullopt : decode(words.subspan(at, count), module.bound_);
    if (!instruction || instruction->op == Op::OpNop)
      return fail(ErrorCode::invalid_shader, "the SPIR-V has a malformed instruction at word ", at);
    if (module.instructions_.size() == max_instructions)
      return fail(ErrorCode::limit_exceeded, "the SPIR-V has more than ", max_instructions,
                  " instructions");
    module.instructions_.push_back(std::move(*instruction));
    at += count;
  }
  if (auto indexed = module.index_functions(); !indexed) return indexed.error();
  if (auto indexed = module.index(); !indexed) return indexed.error();
  return module;
}

Result<void> Module::index_functions() {
  global_count_ = instructions_.size();
  Id open = 0;
  for (std::size_t position = 0; position < instructions_.size(); ++position) {
    const Instruction& instruction = instructions_[position];
    if (instruction.op == Op::OpFunction) {
      if (open != 0) break;
      open = instruction.result;
      global_count_ = std::min(global_count_, position);
    } else if (instruction.op == Op::OpFunctionEnd) {
      if (open != 0) function_ends_[open] = position;
      open = 0;
    }
  }
  if (open == 0) return {};
  return fail(ErrorCode::invalid_shader, "function %", open, " of the SPIR-V has no end");
}

Result<void> Module::index() {
  for (std::size_t position = 0; position < instructions_.size(); ++position) {
    const Instruction& instruction = instructions_[position];
    if (instruction.result != 0 && !definitions_.emplace(instruction.result, position).second)
      return fail(ErrorCode::invalid_shader, "the SPIR-V defines %", instruction.result, " twice");
    if (auto indexed = index_annotation(instruction, position); !indexed) return indexed;
  }
  return {};
}

Result<void> Module::index_annotation(const Instruction& instruction, std::size_t position) {
  const auto decorate = [&](Target target, std::size_t kind) {
    // No decoration comes near 2^31, where the enum ends.
    const auto decoration = static_cast<spv::Decoration>(instruction[kind] & INT32_MAX);
    decorations_[{target, decoration}] = instruction[kind + 1];
  };
  const std::size_t step = instruction.op == Op::OpGroupMemberDecorate ? 2 : 1;
  switch (instruction.op) {
    case Op::OpName:
      names_[instruction[0]] = position;
      break;
    case Op::OpMemberName:
      names_[{instruction[0], instruction[1]}] = position;
      break;
    case Op::OpDecorate:
    case Op::OpDecorateId:
      decorate(instruction[0], 1);
      break;
    case Op::OpMemberDecorate:
      decorate({instruction[0], instruction[1]}, 2);
      break;
    case Op::OpGroupDecorate:
    case Op::OpGroupMemberDecorate:
      for (std::size_t at = 1; at < instruction.operands.size(); at += step)
        apply_group(instruction[0],
                    {instruction[at], step == 2 ? instruction[at + 1] : Target::whole});
      break;
    default:
      break;
  }
  if (decorations_.size() <= max_decorations) return {};
  return fail(ErrorCode::limit_exceeded, "the SPIR-V has more than ", max_decorations,
              " decorations");
}

void Module::apply_group(Id group, Target target) {
  using D = spv::Decoration;
  for (const D kind : {D::Block, D::BufferBlock, D::RowMajor, D::ArrayStride, D::MatrixStride,
                       D::BuiltIn, D::Location, D::Binding, D::DescriptorSet, D::Offset})
    if (const auto value = decoration(group, kind)) decorations_[{target, kind}] = *value;
}

std::span<const Instruction> Module::globals() const { return instructions().first(global_count_); }

std::span<const Instruction> Module::function(Id id) const {
  const auto end = function_ends_.find(id);
  if (end == function_ends_.end()) return {};
  return {&definition(id), &instructions_[end->second] + 1};
}

const Instruction& Module::definition(Id id) const {
  const auto found = definitions_.find(id);
  return found == definitions_.end() ? nothing_ : instructions_[found->second];
}

const Instruction& Module::type_of(Id value) const { return definition(definition(value).type); }

std::optional<spv::StorageClass> Module::storage_of(Id value) const {
  const Instruction& type = type_of(value);
  if (type.op != Op::OpTypePointer || definition(value).op == Op::OpFunction) return std::nullopt;
  return static_cast<spv::StorageClass>(type[0] & INT32_MAX);
}

Id Module::pointee_of(Id pointer) const { return storage_of(pointer) ? type_of(pointer)[1] : 0; }

const Instruction& Module::without_arrays(Id type) const {
  for (std::uint32_t depth = 0; depth < max_nesting; ++depth) {
    const Instruction& found = definition(type);
    if (found.op != Op::OpTypeArray && found.op != Op::OpTypeRuntimeArray) return found;
    type = found[0];
  }
  return nothing_;
}

bool Module::has_capability(spv::Capability capability) const {
  return std::ranges::any_of(globals(), [&](const Instruction& global) {
    return global.op == Op::OpCapability && global[0] == word(capability);
  });
}

std::string Module::name(Target target) const {
  const auto found = names_.find(target);
  if (found == names_.end()) return {};
  return instructions_[found->second].string_at(target.member == Target::whole ? 1 : 2);
}

std::optional<std::uint32_t> Module::decoration(Target target, spv::Decoration kind) const {
  const auto found = decorations_.find({target, kind});
  return found == decorations_.end() ? std::nullopt : std::optional(found->second);
}

std::string Module::extended_set(const Instruction& instruction) const {
  if (!instruction.is_extended()) return {};
  return definition(instruction[0]).string_at(0, /*limit=*/64);
}

bool Module::is_non_semantic(const Instruction& instruction) const {
  return extended_set(instruction).starts_with("NonSemantic.");
}

}  // namespace ferry::spirv
