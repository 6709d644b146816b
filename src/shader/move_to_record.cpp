// In GLSL's terms, `object.model` becomes `ferry_records.at[gl_InstanceIndex].object.model`.
#include "shader/move_to_record.hpp"

#include "shader/block_uses.hpp"

namespace ferry::spirv {
namespace {

using Class = spv::StorageClass;
using Decoration = spv::Decoration;

constexpr std::uint32_t spirv_1_3 = 0x10300;
constexpr std::uint32_t spirv_1_4 = 0x10400;

/// A block that the stage reads.
struct Field {
  BlockUses uses;
  std::uint32_t offset = 0;
  /// The block's type without the Block decoration, which no member may have. It is a copy
  /// because blocks that stay may share the original.
  Id type = 0;
};

class RecordMover {
 public:
  RecordMover(const Shader& shader, StageEditor& editor)
      : module_(shader.parsed()), entry_(shader.parsed_entry()), editor_(editor) {}

  /// An entry point may list a built-in only once, so one that is listed but unread is put to use.
  void take_instance_index() {
    for (const Id listed : entry_.listed) {
      if (module_.decoration(listed, Decoration::BuiltIn) != word(spv::BuiltIn::InstanceIndex))
        continue;
      index_ = listed;
      index_type_ = module_.pointee_of(listed);
      return;
    }
    add_index_input();
    editor_.decorate(index_, Decoration::BuiltIn, {word(spv::BuiltIn::InstanceIndex)});
  }

  void receive_index(std::uint32_t location) {
    add_index_input();
    make_flat(index_, location);
  }

  void send_index(std::uint32_t location) {
    const Id type = editor_.int_type();
    const Id output = editor_.variable(Class::Output, type, "ferry_record_out");
    editor_.list(output);
    make_flat(output, location);
    const Instruction& start = first_statement();
    Id value = load_index(start);
    if (index_type_ != type) value = editor_.compute_before(start, Op::OpBitcast, type, {value});
    editor_.insert_before(start, {.op = Op::OpStore, .operands = {output, value}});
  }

  void declare_records(const RecordLayout& layout, std::vector<Field>& fields) {
    Words members;
    for (Field& field : fields) {
      field.type = copy_structure(field.uses.variable->type);
      members.push_back(field.type);
    }
    const Id record = editor_.declare(Op::OpTypeStruct, 0, members);
    for (std::uint32_t member = 0; member < fields.size(); ++member) {
      editor_.decorate({record, member}, Decoration::Offset, {fields[member].offset});
      name_member(record, member, module_.name(fields[member].uses.variable->id));
    }
    const Id array = editor_.declare(Op::OpTypeRuntimeArray, 0, {record});
    editor_.decorate(array, Decoration::ArrayStride, {layout.stride});
    const Id block = editor_.declare(Op::OpTypeStruct, 0, {array});
    editor_.decorate(block, Decoration::Block);
    editor_.decorate({block, 0}, Decoration::Offset, {0});
    editor_.decorate({block, 0}, Decoration::NonWritable);
    name_member(block, 0, "at");

    records_ = editor_.variable(Class::StorageBuffer, block, "ferry_records");
    editor_.decorate(records_, Decoration::DescriptorSet, {layout.slot.set});
    editor_.decorate(records_, Decoration::Binding, {layout.slot.binding});
    if (module_.version() >= spirv_1_4) editor_.list(records_);
    if (module_.version() < spirv_1_3)
      editor_.require_extension("SPV_KHR_storage_buffer_storage_class");
  }

  void redirect(const Instruction& use, const Field& field, std::uint32_t member) {
    const Variable& block = *field.uses.variable;
    Instruction changed = use;
    Id& pointer = changed.operands[pointer_operand(use)];
    const bool takes_whole = module_.pointee_of(pointer) == block.type;
    if (pointer == block.id)
      pointer =
          chain(use, field.type,
                {records_, editor_.int_constant(0), load_index(use), editor_.int_constant(member)});

    if (makes_pointer(use)) {
      const Id pointee = module_.pointee_of(use.result);
      changed.type =
          editor_.pointer_type(Class::StorageBuffer, pointee == block.type ? field.type : pointee);
    } else if (takes_whole && use.op == Op::OpLoad) {
      changed = {Op::OpCompositeConstruct, use.type, use.result,
                 load_members(use, pointer, block.type)};
    } else if (takes_whole) {
      const Id value = editor_.compute_before(use, Op::OpCompositeConstruct, block.type,
                                              load_members(use, pointer, block.type));
      changed = {.op = Op::OpStore, .operands = {use[0], value}};
    }
    editor_.replace(use, std::move(changed));
  }

 private:
  void add_index_input() {
    index_type_ = editor_.int_type();
    index_ = editor_.variable(Class::Input, index_type_, "ferry_record");
    editor_.list(index_);
  }

  void make_flat(Id variable, std::uint32_t location) {
    editor_.decorate(variable, Decoration::Location, {location});
    editor_.decorate(variable, Decoration::Flat);
  }

  /// A function's variables must come first in its first block.
  [[nodiscard]] const Instruction& first_statement() const {
    const auto body = module_.function(entry_.functions.front());
    const Instruction* start = &body.back();
    for (const Instruction& instruction : body) {
      const bool opens = instruction.op == Op::OpLabel && start == &body.back();
      if (opens || instruction.op == Op::OpVariable) start = &instruction + 1;
    }
    return *start;
  }

  Id load_index(const Instruction& at) {
    return editor_.compute_before(at, Op::OpLoad, index_type_, {index_});
  }

  Id chain(const Instruction& at, Id pointee, Words operands) {
    const Id type = editor_.pointer_type(Class::StorageBuffer, pointee);
    return editor_.compute_before(at, Op::OpAccessChain, type, std::move(operands));
  }

  /// A load of the whole copy would have the wrong type, but the members' types are shared.
  Words load_members(const Instruction& at, Id pointer, Id structure) {
    Words values;
    for (const Id type : module_.definition(structure).operands) {
      const Id index = editor_.int_constant(static_cast<std::uint32_t>(values.size()));
      values.push_back(
          editor_.compute_before(at, Op::OpLoad, type, {chain(at, type, {pointer, index})}));
    }
    return values;
  }

  Id copy_structure(Id original) {
    const Id copy = editor_.declare(Op::OpTypeStruct, 0, module_.definition(original).operands);
    for (const Instruction& global : module_.globals()) {
      const bool kept = global.op == Op::OpName || global.op == Op::OpMemberName ||
                        global.op == Op::OpMemberDecorate;
      if (!kept || global[0] != original) continue;
      Instruction annotation = global;
      annotation.operands[0] = copy;
      editor_.annotate(std::move(annotation));
    }
    return copy;
  }

  void name_member(Id structure, std::uint32_t member, std::string_view name) {
    constexpr std::size_t longest = 1024;  // keeps the instruction within its 65,535 words
    if (name.empty() || name.size() > longest) return;
    editor_.annotate({.op = Op::OpMemberName, .operands = with_string({structure, member}, name)});
  }

  const Module& module_;
  const EntryPoint& entry_;
  StageEditor& editor_;
  /// The input variable that holds the record's index.
  Id index_ = 0;
  Id index_type_ = 0;
  Id records_ = 0;
};

}  // namespace

void move_to_record(const Shader& shader, const RecordLayout& record,
                    std::optional<std::uint32_t> location, StageEditor& editor) {
  std::vector<Field> fields;
  for (const RecordLayout::Field& field : record.fields) {
    editor.remove_variables(field.block);
    BlockUses uses = find_uses(shader, field.block);
    if (uses.variable) fields.push_back({std::move(uses), field.offset});
  }

  RecordMover mover(shader, editor);
  if (shader.stage() == Stage::vertex) {
    if (location || !fields.empty()) mover.take_instance_index();
    if (location) mover.send_index(*location);
  } else if (!fields.empty()) {
    mover.receive_index(*location);
  }
  if (fields.empty()) return;
  mover.declare_records(record, fields);
  for (std::uint32_t member = 0; member < fields.size(); ++member)
    for (const Instruction* use : fields[member].uses.instructions)
      mover.redirect(*use, fields[member], member);
}

}  // namespace ferry::spirv
