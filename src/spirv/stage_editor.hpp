#pragma once

#include <ferry/shader/shader.hpp>

#include "spirv/editor.hpp"
#include "spirv/entry_point.hpp"

namespace ferry::spirv {

/// Why a StageEditor can't edit this module and take out the variables at `slot`, if one is given,
/// and the variable `other`. It follows the words "the vertex stage".
[[nodiscard]] std::optional<std::string> removal_obstacle(const Shader& shader,
                                                          std::optional<Slot> slot, Id other = 0);

/// Edits a module for one entry point. The others go, with their functions and resources: they
/// would still look for a moved block at its old slot.
class StageEditor : public Editor {
 public:
  explicit StageEditor(const Shader& shader);

  /// Removes every variable at `slot` except `kept`.
  void remove_variables(Slot slot, Id kept = 0);
  /// These two add a variable, to the entry point's interface too where it belongs there.
  Id global(spv::StorageClass storage, Id pointee, std::string_view name);
  Id resource(spv::StorageClass storage, Id pointee, Slot slot, std::string_view name);
  /// Declares a private variable before the global `at`, which may then refer to it.
  Id private_before(const Instruction& at, Id pointee, std::string_view name);
  /// Gives a DebugGlobalVariable another debug type and variable. One that is left to describe a
  /// removed variable describes nothing in the end.
  void redirect_debug_variable(const Instruction& debug, Id type, Id variable);
  /// Declares `readonly buffer { element at[]; } name` at `slot`, and returns the variable.
  Id storage_array(Id element, std::uint32_t stride, Slot slot, std::string_view name);
  /// Says that a texture or a sampler, or what selects one, may differ within a draw.
  void mark_nonuniform(Id id);
  /// The changed module. Call it once.
  [[nodiscard]] Words finish();

 private:
  /// Adds a new variable to the entry point's interface if it belongs there, and returns it.
  Id list(Id id, spv::StorageClass storage);

  const Module& source_;
  const EntryPoint& entry_;
  std::vector<Id> listed_;
  std::unordered_set<Id> nonuniform_;
  std::unordered_set<const Instruction*> redirected_;
};

}  // namespace ferry::spirv
