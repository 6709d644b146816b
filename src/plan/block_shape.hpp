// Decides how a declared block's bytes are laid out, for all the programs of a layout.
#pragma once

#include <ferry/layout/copy_plan.hpp>
#include <ferry/plan/declaration.hpp>

#include "layout/owned_type.hpp"

namespace ferry {

/// What the shaders that are at hand say of the blocks. WebGPU has none.
struct ShaderViews {
  std::vector<const Interface*> stages = {};
  /// Stages of one program mean the same bytes by one offset, whatever their names. Those of
  /// several need not.
  bool are_one_program = true;
  /// Whether programs may be added later.
  bool is_open = false;
};

/// A block keeps the offsets of its shaders where they agree and none can come later. Otherwise its
/// members get places of their own, to which the rewriter points each shader's by name.
struct BlockShape {
  /// `merged` is the block of all stages, joined by offset, and has no members if no stage declares
  /// it. `previous` is what the block was before a reload, or null.
  static Result<BlockShape> make(const BlockDeclaration& declaration, const Resource& merged,
                                 const ShaderViews& views, const BlockShape* previous);

  /// How the GPU has it, and how the host gives it.
  ShaderType block;
  OwnedType type;
  CopyPlan copy;
  /// Whether a shader's members must be looked up in `block`.
  bool is_by_name = false;
  /// If the type came from the shaders: every member that they ever had.
  std::optional<ShaderType> members = {};
};

}  // namespace ferry
