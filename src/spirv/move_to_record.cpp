// In GLSL's terms, `object.model` becomes `ferry_records.at[gl_InstanceIndex].object.model`. A
// runtime array stays in its block, where `skin.joints[i]` becomes `skin.joints[first + i]`.
#include "spirv/move_to_record.hpp"

#include <algorithm>
#include <map>
#include <unordered_set>
#include <utility>

#include "spirv/block_uses.hpp"
#include "spirv/debug_variables.hpp"
#include "spirv/limits.hpp"
#include "spirv/record_vectors.hpp"

namespace ferry::spirv {
namespace {

using Class = spv::StorageClass;
using Decoration = spv::Decoration;

/// A block that the stage reads.
struct Field {
  BlockUses uses;
  std::uint32_t offset = 0;
  /// The block's type without the Block decoration, which no member may have. It is a copy
  /// because blocks that stay may share the original. It leaves a runtime array out, and is 0 if
  /// the block has nothing else.
  Id type = 0;
  /// Its place among the members of the record's type.
  std::uint32_t member = 0;
  /// For a runtime array, the private variables that hold its ArraySpan.
  Id first = 0;
  Id length = 0;
  Id last = 0;
};

class RecordMover {
 public:
  RecordMover(const Shader& shader, const RecordArray& array, DrawIndex& index, StageEditor& editor)
      : module_(shader.parsed()),
        array_(array),
        index_(index),
        editor_(editor),
        vectors_(array, index, editor),
        loads_early_(shader.stage() == Stage::fragment) {}

  /// Returns a private variable that holds each of `words`.
  std::vector<Id> declare_records(std::vector<Field>& fields, std::span<const RecordWord> words) {
    Words members;
    for (Field& field : fields) {
      if (field.uses.array_member == 0U) continue;
      field.type = copy_structure(field.uses);
      field.member = static_cast<std::uint32_t>(members.size());
      members.push_back(field.type);
    }
    const auto first_word = static_cast<std::uint32_t>(members.size());
    if (!words.empty()) members.resize(first_word + words.size(), editor_.int_type());
    const Id record = editor_.declare(Op::OpTypeStruct, 0, members);
    for (std::uint32_t i = 0; i < words.size(); ++i) {
      editor_.decorate({record, first_word + i}, Decoration::Offset, {words[i].offset});
      editor_.name_member(record, first_word + i, words[i].name);
    }
    for (const Field& field : fields) {
      if (field.type == 0) continue;
      editor_.decorate({record, field.member}, Decoration::Offset, {field.offset});
      editor_.name_member(record, field.member, module_.name(field.uses.variable->id));
    }
    records_ = editor_.storage_array(record, array_.layout.stride, array_.layout.slot, array_.name);
    std::vector<Id> copies;
    copies.reserve(words.size());
    for (std::uint32_t i = 0; i < words.size(); ++i)
      copies.push_back(load_word(first_word + i, words[i]));
    return copies;
  }

  void redirect(const Instruction& use, const Field& field) {
    Instruction changed = use;
    if (use.is_access_chain()) clamp_indices(use, field, changed.operands);
    const Id pointer = use[pointer_operand(use)];
    if (use.op == Op::OpArrayLength) {
      const Id length = editor_.compute_before(use, Op::OpLoad, editor_.int_type(), {field.length});
      changed = {Op::OpBitcast, use.type, use.result, {length}};
    } else if (array_pointers_.contains(pointer) ||
               (field.uses.array_member && pointer == field.uses.variable->id &&
                module_.definition(use[1])[0] == field.uses.array_member)) {
      if (makes_pointer(use)) array_pointers_.insert(use.result);
    } else {
      point_at_record(use, field, changed);
    }
    editor_.replace(use, std::move(changed));
  }

  /// Lets a debugger see the draw's own values of the block, and its part of a runtime array.
  void show_to_debugger(const Field& field) {
    const Variable& block = *field.uses.variable;
    const Instruction& start = index_.first_statement();
    if (field.type != 0 && can_show_block(module_, block)) {
      const Id source = chain(start, field.type, record_member(start, field.member));
      show_block(module_, block, source, start, editor_);
    }
    if (!field.uses.array_member) return;
    const std::string name =
        module_.name({block.type, *field.uses.array_member}).substr(0, longest_name);
    show_number(module_, block, field.first, start, editor_, "ferry_first_of_" + name);
    show_number(module_, block, field.length, start, editor_, "ferry_length_of_" + name);
  }

 private:
  /// A number, vector or matrix of the record, and how many indices of an access chain lead to it.
  struct Leaf {
    Id type;
    std::uint64_t offset;
    /// It is 0 for a matrix.
    std::uint32_t numbers;
    std::size_t depth = 0;
  };

  /// Loads a leaf of the record before all else. `path` has the operands of a chain to it.
  Id load_early(const Leaf& leaf, Words path) {
    const Instruction& start = index_.first_statement();
    // This load stays even if a vector takes its place, and the driver drops it. A debugger shows
    // only a buffer that is in use, and validation takes one that is never read for written.
    const Id by_name = editor_.compute_before(start, Op::OpLoad, leaf.type,
                                              {chain(start, leaf.type, std::move(path))});
    return vectors_.is_part(leaf.offset, leaf.numbers)
               ? vectors_.read(leaf.offset, leaf.numbers, leaf.type)
               : by_name;
  }

  /// Loads the record's `member` into a private variable.
  Id load_word(std::uint32_t member, const RecordWord& word) {
    const Instruction& start = index_.first_statement();
    const Id type = editor_.int_type();
    const Id value = load_early({type, word.offset, 1}, record_member(start, member));
    const Id copy = editor_.global(Class::Private, type, word.name);
    editor_.insert_before(start, {.op = Op::OpStore, .operands = {copy, value}});
    return copy;
  }

  void point_at_record(const Instruction& use, const Field& field, Instruction& changed) {
    const Variable& block = *field.uses.variable;
    Id& pointer = changed.operands[pointer_operand(use)];
    const bool takes_whole = module_.pointee_of(pointer) == block.type;
    const bool is_private = private_pointers_.contains(pointer) ||
                            (loads_early_ && pointer == block.id && use.is_access_chain() &&
                             take_from_copy(changed, field));
    if (is_private && makes_pointer(use)) private_pointers_.insert(use.result);
    if (pointer == block.id) pointer = chain(use, field.type, record_member(use, field.member));
    const Class storage = is_private ? Class::Private : Class::StorageBuffer;

    if (makes_pointer(use)) {
      const Id pointee = module_.pointee_of(use.result);
      changed.type = editor_.pointer_type(storage, pointee == block.type ? field.type : pointee);
    } else if (takes_whole && use.op == Op::OpLoad) {
      changed = {Op::OpCompositeConstruct, use.type, use.result,
                 load_members(use, pointer, block.type)};
    } else if (takes_whole) {
      const Id value = editor_.compute_before(use, Op::OpCompositeConstruct, block.type,
                                              load_members(use, pointer, block.type));
      changed = {.op = Op::OpStore, .operands = {use[0], value}};
    }
  }

  // The records share one descriptor, so robust buffer access would let an index past the end reach
  // another draw's. Every device gets the clamp: a host need not tell ferry that its access is
  // robust.
  void clamp_indices(const Instruction& chain_into_block, const Field& field, Words& operands) {
    const Instruction* type = &module_.definition(module_.pointee_of(operands[0]));
    for (Id& index : std::span(operands).subspan(1)) {
      if (type->op == Op::OpTypeStruct) {
        type = &module_.definition((*type)[module_.definition(index)[0]]);
        continue;
      }
      const std::uint32_t count =
          type->op == Op::OpTypeArray ? module_.definition((*type)[1])[0] : (*type)[1];
      index = type->op == Op::OpTypeRuntimeArray ? within_span(chain_into_block, index, field)
                                                 : clamped(chain_into_block, index, count);
      type = &module_.definition((*type)[0]);
    }
  }

  /// The element for `index` of the draw's own array, among those of all draws.
  Id within_span(const Instruction& at, Id index, const Field& field) {
    const Id number = editor_.int_type();
    const auto compute = [&](Op op, Words operands) {
      return editor_.compute_before(at, op, number, std::move(operands));
    };
    const Instruction& type = module_.type_of(index);
    const Id narrow = type[0] == 32 ? index : compute(Op::OpSConvert, {index});
    Id length = compute(Op::OpLoad, {field.length});
    if (type[0] > 32) length = editor_.compute_before(at, Op::OpSConvert, type.result, {length});
    const Id is_within = editor_.compute_before(at, Op::OpULessThan, editor_.bool_type(),
                                                {type[0] > 32 ? index : narrow, length});
    const Id own = compute(Op::OpIAdd, {compute(Op::OpLoad, {field.first}), narrow});
    return compute(Op::OpSelect, {is_within, own, compute(Op::OpLoad, {field.last})});
  }

  /// `index` if it is below `count`, and else the last. A negative one compares as a large one.
  Id clamped(const Instruction& at, Id index, std::uint32_t count) {
    const Instruction& value = module_.definition(index);
    const Instruction& type = module_.type_of(index);
    const std::uint32_t bits = type[0];
    if (type.op != Op::OpTypeInt || bits < 8 || count == 0) return index;
    // An index counts as signed, so a narrow one may not reach the last element.
    const std::uint32_t last = bits < 32 ? std::min(count - 1, (1U << (bits - 1)) - 1) : count - 1;
    if (value.op == Op::OpConstant && value[0] <= last && value[1] == 0) return index;
    const Id limit = editor_.constant(type.result, bits > 32 ? Words{last, 0} : Words{last});
    const Id is_within =
        editor_.compute_before(at, Op::OpULessThan, editor_.bool_type(), {index, limit});
    return editor_.compute_before(at, Op::OpSelect, type.result, {is_within, index, limit});
  }

  /// Nothing unless `use` reaches one by constants, and its numbers may be in a private variable.
  /// Requires that its indices were clamped, which leaves no constant past the end.
  [[nodiscard]] std::optional<Leaf> leaf_of(const Instruction& use, const Field& field) const {
    const Instruction* type = &module_.definition(field.uses.variable->type);
    std::uint64_t offset = field.offset;
    std::size_t depth = 0;
    while (type->op == Op::OpTypeStruct || type->op == Op::OpTypeArray) {
      const Instruction& index = module_.definition(use[++depth]);
      if (index.op != Op::OpConstant) return std::nullopt;
      const bool is_array = type->op == Op::OpTypeArray;
      const auto bytes = is_array
                             ? module_.decoration(type->result, Decoration::ArrayStride)
                             : module_.decoration({type->result, index[0]}, Decoration::Offset);
      if (!bytes) return std::nullopt;
      offset += std::uint64_t{*bytes} * (is_array ? index[0] : 1);
      type = &module_.definition((*type)[is_array ? 0 : index[0]]);
    }
    const Instruction* number = type;
    if (number->op == Op::OpTypeMatrix) number = &module_.definition((*number)[0]);
    if (number->op == Op::OpTypeVector) number = &module_.definition((*number)[0]);
    const bool is_plain =
        (number->op == Op::OpTypeFloat || number->op == Op::OpTypeInt) && (*number)[0] == 32;
    if (!is_plain) return std::nullopt;
    const std::uint32_t numbers =
        type->op == Op::OpTypeMatrix ? 0 : (type->op == Op::OpTypeVector ? (*type)[1] : 1);
    return Leaf{type->result, offset, numbers, depth};
  }

  // Drivers leave storage reads where they find them, a number at a time, and each pixel then waits
  // for one after another. So the fragment stage reads whole leaves first, into private variables.
  bool take_from_copy(Instruction& chain_into_block, const Field& field) {
    constexpr std::size_t most_loads = 16;
    Words& operands = chain_into_block.operands;
    const auto leaf = leaf_of(chain_into_block, field);
    if (!leaf) return false;
    const auto indices = std::span(operands).subspan(1, leaf->depth);
    Words path{field.member};
    for (const Id index : indices) path.push_back(module_.definition(index)[0]);
    const bool takes_a_load =
        !copies_.contains(path) &&
        !(vectors_.is_part(leaf->offset, leaf->numbers) && vectors_.is_loaded(leaf->offset));
    if (takes_a_load && early_loads_ == most_loads) return false;
    early_loads_ += takes_a_load ? 1 : 0;

    Id& copy = copies_[path];
    const Id zero = editor_.int_constant(0);
    if (copy == 0) {
      // An array of one, so that a chain into it always has an index.
      const Id array = editor_.declare(Op::OpTypeArray, 0, {leaf->type, editor_.int_constant(1)});
      copy = editor_.global(Class::Private, array, "ferry_copy");
      const Instruction& start = index_.first_statement();
      Words source = record_member(start, field.member);
      source.insert(source.end(), indices.begin(), indices.end());
      const Id value = load_early(*leaf, std::move(source));
      const Id target = editor_.compute_before(
          start, Op::OpAccessChain, editor_.pointer_type(Class::Private, leaf->type), {copy, zero});
      editor_.insert_before(start, {.op = Op::OpStore, .operands = {target, value}});
    }
    operands.erase(operands.begin() + 2, operands.begin() + 1 + std::ssize(indices));
    operands[0] = copy;
    operands[1] = zero;
    return true;
  }

  /// The operands of a chain to one block of the draw's record.
  Words record_member(const Instruction& at, std::uint32_t member) {
    return {records_, editor_.int_constant(0), (index_.*array_.index)(at),
            editor_.int_constant(member)};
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

  Id copy_structure(const BlockUses& block) {
    const Id original = block.variable->type;
    Words members = module_.definition(original).operands;
    if (block.array_member) members.pop_back();
    const Id copy = editor_.declare(Op::OpTypeStruct, 0, members);
    for (const Instruction& global : module_.globals()) {
      const bool kept = global.op == Op::OpName || global.op == Op::OpMemberName ||
                        global.op == Op::OpMemberDecorate;
      if (!kept || global[0] != original ||
          (global.op != Op::OpName && global[1] == block.array_member))
        continue;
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
  RecordVectors vectors_;
  bool loads_early_;
  std::size_t early_loads_ = 0;
  Id records_ = 0;
  /// The private copy of each leaf, by its path from the record, and the pointers into those.
  std::map<Words, Id> copies_;
  std::unordered_set<Id> private_pointers_;
  /// The pointers into runtime arrays.
  std::unordered_set<Id> array_pointers_;
};

}  // namespace

std::vector<Id> move_to_record(const Shader& shader, const RecordArray& array, DrawIndex& index,
                               StageEditor& editor, std::span<const RecordWord> words) {
  std::vector<Field> fields;
  std::vector<RecordWord> all_words(words.begin(), words.end());
  for (const RecordLayout::Field& field : array.layout.fields) {
    BlockUses uses = find_uses(shader, field.block);
    editor.remove_variables(field.block, uses.array_member ? uses.variable->id : 0);
    if (uses.array_member) {
      std::uint32_t offset = *field.span;
      const std::string name = shader.parsed().name(uses.variable->id).substr(0, longest_name);
      for (const char* part : {"ferry_span_first_", "ferry_span_length_", "ferry_span_last_"})
        all_words.push_back({part + name, std::exchange(offset, offset + 4)});
    }
    if (uses.variable) fields.push_back({std::move(uses), field.offset});
  }
  if (fields.empty() && words.empty()) return {};
  RecordMover mover(shader, array, index, editor);
  std::vector<Id> copies = mover.declare_records(fields, all_words);
  std::size_t next = words.size();
  for (Field& field : fields) {
    if (field.uses.array_member) {
      for (Id* number : {&field.first, &field.length, &field.last}) *number = copies[next++];
    }
    mover.show_to_debugger(field);
    for (const Instruction* use : field.uses.instructions) mover.redirect(*use, field);
  }
  copies.resize(words.size());
  return copies;
}

}  // namespace ferry::spirv
