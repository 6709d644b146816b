// In GLSL's terms, `object.model` becomes `ferry_records.at[gl_InstanceIndex].object.model`.
#include "shader/move_to_record.hpp"

#include "shader/block_uses.hpp"

namespace ferry::spirv {
namespace {

using Class = spv::StorageClass;
using Decoration = spv::Decoration;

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
  RecordMover(const Module& module, const RecordArray& array, DrawIndex& index, StageEditor& editor)
      : module_(module), array_(array), index_(index), editor_(editor) {}

  void declare_records(std::vector<Field>& fields) {
    Words members;
    for (Field& field : fields) {
      field.type = copy_structure(field.uses.variable->type);
      members.push_back(field.type);
    }
    const Id record = editor_.declare(Op::OpTypeStruct, 0, members);
    for (std::uint32_t member = 0; member < fields.size(); ++member) {
      editor_.decorate({record, member}, Decoration::Offset, {fields[member].offset});
      editor_.name_member(record, member, module_.name(fields[member].uses.variable->id));
    }
    records_ = declare_storage_array(module_, editor_, record, array_.layout.stride,
                                     array_.layout.slot, array_.name);
  }

  void redirect(const Instruction& use, const Field& field, std::uint32_t member) {
    const Variable& block = *field.uses.variable;
    Instruction changed = use;
    Id& pointer = changed.operands[pointer_operand(use)];
    const bool takes_whole = module_.pointee_of(pointer) == block.type;
    if (pointer == block.id)
      pointer = chain(use, field.type,
                      {records_, editor_.int_constant(0), (index_.*array_.index)(use),
                       editor_.int_constant(member)});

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

  const Module& module_;
  const RecordArray& array_;
  DrawIndex& index_;
  StageEditor& editor_;
  Id records_ = 0;
};

}  // namespace

void move_to_record(const Shader& shader, const RecordArray& array, DrawIndex& index,
                    StageEditor& editor) {
  std::vector<Field> fields;
  for (const RecordLayout::Field& field : array.layout.fields) {
    editor.remove_variables(field.block);
    BlockUses uses = find_uses(shader, field.block);
    if (uses.variable) fields.push_back({std::move(uses), field.offset});
  }
  if (fields.empty()) return;
  RecordMover mover(shader.parsed(), array, index, editor);
  mover.declare_records(fields);
  for (std::uint32_t member = 0; member < fields.size(); ++member)
    for (const Instruction* use : fields[member].uses.instructions)
      mover.redirect(*use, fields[member], member);
}

}  // namespace ferry::spirv
