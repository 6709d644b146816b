// Keeps a moved variable in sight of a shader debugger. NonSemantic.Shader.DebugInfo.100 can tie a
// name only to a whole variable, and RenderDoc follows that tie for private ones. So the entry
// point first copies the draw's value into a private variable, which nothing reads and drivers
// drop. These functions change nothing for a variable that has no DebugGlobalVariable.
#pragma once

#include "spirv/stage_editor.hpp"

namespace ferry::spirv {

/// The most numbers, vectors, matrices, arrays and structures that a block's copy may have. Each
/// one takes instructions of its own.
inline constexpr std::size_t max_debug_copy_parts = 1024;

/// Whether show_block() can copy `block`. It can't if the block has no debug variable, has too many
/// parts, or has 8- or 16-bit numbers that the module may keep only in buffers.
[[nodiscard]] bool can_show_block(const Module& module, const Variable& block);

/// Points the block's debug variables at a copy, which is loaded before `start` through `source`, a
/// pointer into a storage buffer. The copy leaves a runtime array out. Requires can_show_block().
void show_block(const Module& module, const Variable& block, Id source, const Instruction& start,
                StageEditor& editor);

/// Adds a debug variable called `name` beside that of `variable`, with the value that the private
/// integer `number` has before `start`. Without a name, it takes the place of that debug variable.
void show_number(const Module& module, const Variable& variable, Id number,
                 const Instruction& start, StageEditor& editor, std::string_view name = {});

}  // namespace ferry::spirv
