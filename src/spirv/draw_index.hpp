#pragma once

#include "spirv/stage_editor.hpp"

namespace ferry::spirv {

/// How a stage of a merged draw learns which record, and which material, are its own.
///
/// The instance index is the record's index. Or, with `links`, it selects a pair of indices there.
/// The vertex stage hands either to the fragment stage, which then needs no further lookup.
class DrawIndex {
 public:
  DrawIndex(const Shader& shader, StageEditor& editor, std::optional<Slot> links)
      : shader_(shader),
        module_(shader.parsed()),
        entry_(shader.parsed_entry()),
        editor_(editor),
        links_(links) {}

  /// For the vertex stage. With a `location`, it also sends the index there. `has_start` says that
  /// the records have an InstanceStart.
  void take_from_instance(std::optional<std::uint32_t> location, bool has_start);
  /// Then gives the stage the draw parameters that it would have had unmerged. `start` is empty, or
  /// a private variable for each number of the InstanceStart.
  void restore_draw_parameters(std::span<const Id> start);
  /// For the fragment stage.
  void receive(std::uint32_t location);
  /// For the first of the mesh stages. `instance` stands for the instance index, and was computed
  /// before first_statement().
  void take(Id instance);
  /// The same for a later stage, which was given what an earlier one has as sent().
  void take_sent(Id value);
  /// Loads the index, or the pair, before `at`.
  Id sent(const Instruction& at) { return load(at); }
  Id sent_type();

  /// These compute an integer before `at`. The second requires links.
  Id record(const Instruction& at) { return component(at, 0); }
  Id material(const Instruction& at) { return component(at, 1); }

  /// Of the entry point. The index is known from there on.
  [[nodiscard]] const Instruction& first_statement() const;

 private:
  void find_instance_index();
  void decode_instance_index();
  void follow_link();
  /// Computes an integer at the start of the entry point.
  Id compute(Op op, Words operands);
  void add_input(Id type);
  void make_flat(Id variable, std::uint32_t location);
  void keep(Id type, Id value, std::string_view name);
  Id load(const Instruction& at);
  Id component(const Instruction& at, std::uint32_t which);

  const Shader& shader_;
  const Module& module_;
  const EntryPoint& entry_;
  StageEditor& editor_;
  std::optional<Slot> links_;
  /// The variable that holds the index, or the pair.
  Id variable_ = 0;
  Id type_ = 0;
  /// The instance index as the driver gave it, and whether it has InstanceStart::flag.
  Id encoded_ = 0;
  Id is_flagged_ = 0;
};

}  // namespace ferry::spirv
