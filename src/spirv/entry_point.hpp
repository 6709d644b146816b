#pragma once

#include <ferry/shader/shader.hpp>

#include "spirv/module.hpp"

namespace ferry::spirv {

/// A global variable.
struct Variable {
  Id id = 0;
  spv::StorageClass storage = spv::StorageClass::Private;
  /// What it points to; for an untyped variable, its data type or 0.
  Id type = 0;
  /// Absent unless the host supplies the variable.
  std::optional<Slot> slot;
  /// Whether the entry point can reach it.
  bool used = false;
};

/// The part of a module that belongs to one entry point.
struct EntryPoint {
  Stage stage = Stage::vertex;
  std::string name;
  /// Of its OpEntryPoint, in Module::instructions().
  std::size_t position = 0;
  /// The variables that the OpEntryPoint lists.
  std::vector<Id> listed;
  /// Its own function, then all that this can call.
  std::vector<Id> functions;
  /// Those that it uses or lists, and those that no entry point does.
  std::vector<Variable> variables;
  /// The resources that only other entry points use or list.
  std::vector<Id> foreign_resources;
};

/// `name` may be empty when the module has a single entry point.
Result<EntryPoint> find_entry_point(const Module& module, std::string_view name,
                                    std::optional<Stage> wanted);
/// All of them, in the module's order.
Result<std::vector<EntryPoint>> find_entry_points(const Module& module);

/// Whether it is a task or a mesh shader of VK_EXT_mesh_shader.
[[nodiscard]] bool is_mesh_stage(const Shader& shader);

/// The instructions of the entry point's functions, without debug information.
[[nodiscard]] std::vector<const Instruction*> code_of(const Module& module,
                                                      const EntryPoint& entry);

}  // namespace ferry::spirv
