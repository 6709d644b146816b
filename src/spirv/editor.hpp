#pragma once

#include <tuple>
#include <unordered_set>

#include "spirv/module.hpp"

namespace ferry::spirv {

/// Gathers changes to a module, which itself stays as it is. Every `at` is one of its instructions.
class Editor {
 public:
  explicit Editor(const Module& module);

  Id new_id() { return bound_++; }

  /// After whatever was already inserted there. Returns its result.
  Id insert_before(const Instruction& at, Instruction added);
  /// The same, giving it a new result.
  Id compute_before(const Instruction& at, Op op, Id type, Words operands);
  void replace(const Instruction& at, Instruction replacement);
  /// The names and decorations of its result go too.
  void remove(const Instruction& at);

  /// Adds a type, constant or variable after all the others.
  Id declare(Op op, Id type, Words operands);
  /// These declare only what the module lacks.
  Id void_type();
  Id bool_type();
  Id int_type();
  Id uint_type();
  Id int_vector_type(std::uint32_t count);
  Id int_constant(std::uint32_t value);
  Id constant(Id type, const Words& value);
  Id pointer_type(spv::StorageClass storage, Id pointee);
  /// Always a new one.
  Id variable(spv::StorageClass storage, Id pointee, std::string_view name);

  /// Adds a name or a decoration to its section.
  void annotate(Instruction annotation);
  void decorate(Target target, spv::Decoration kind, const Words& literals = {});
  /// Does nothing for a name that is empty or absurdly long.
  void name_member(Id structure, std::uint32_t member, std::string_view name);
  void require_extension(std::string_view name);
  void require_capability(spv::Capability capability);

  [[nodiscard]] bool is_removed(Id id) const { return removed_.contains(id); }
  [[nodiscard]] Words encode() const;

 private:
  friend class FunctionBuilder;

  struct Change {
    std::vector<Instruction> before;
    std::optional<Instruction> replacement;
    bool removed = false;
  };

  Change& change_at(const Instruction& at);
  Id find_or_declare(Op op, Id type, const Words& operands);
  [[nodiscard]] bool annotates_removed(const Instruction& instruction) const;

  const Module& module_;
  Id bound_;
  /// By position in the module.
  std::map<std::size_t, Change> changes_;
  std::size_t extensions_end_ = 0;
  std::size_t names_end_ = 0;
  std::size_t decorations_end_ = 0;
  std::vector<Instruction> capabilities_;
  std::vector<Instruction> extensions_;
  std::vector<Instruction> names_;
  std::vector<Instruction> decorations_;
  std::vector<Instruction> declarations_;
  std::vector<Instruction> functions_;
  std::map<std::tuple<Op, Id, Words>, Id> reusable_;
  std::unordered_set<Id> removed_;
};

/// Writes a new function for an Editor. Code that needs control flow goes into one, since a call
/// splits none of the module's blocks, and so leaves its phis and merges as they are.
class FunctionBuilder {
 public:
  /// Opens the function and its first block. `parameters` are their types.
  FunctionBuilder(Editor& editor, Id result_type, const Words& parameters, std::string_view name);

  [[nodiscard]] Id parameter(std::size_t index) const { return code_[1 + index].result; }
  /// The label of the block that is being written.
  [[nodiscard]] Id block() const { return block_; }

  /// Starts a block, once the one before has its terminator. Labels come from Editor::new_id().
  void begin_block(Id label);
  /// Appends an instruction. Its result is `result` if a phi had to name that earlier, and else
  /// new.
  Id compute(Op op, Id type, Words operands, Id result = 0);
  /// Appends an instruction that has no result.
  void add(Op op, Words operands = {});

  /// Adds the function to the module, and returns its id for OpFunctionCall. Call it once.
  Id finish();

 private:
  Editor& editor_;
  std::vector<Instruction> code_;
  Id block_ = 0;
};

}  // namespace ferry::spirv
