// The part of NonSemantic.Shader.DebugInfo.100 that the rewriter edits.
#pragma once

#include "spirv/module.hpp"

namespace ferry::spirv::debug_info {

// These are the numbers of instructions, which OpExtInst has as its operand 1.
inline constexpr std::uint32_t none = 0;
inline constexpr std::uint32_t type_basic = 2;
inline constexpr std::uint32_t type_composite = 10;
inline constexpr std::uint32_t global_variable = 18;

// These are places among the operands of the OpExtInst for a DebugGlobalVariable.
inline constexpr std::size_t name_operand = 2;
inline constexpr std::size_t type_operand = 3;
inline constexpr std::size_t line_operand = 5;
inline constexpr std::size_t linkage_name_operand = 8;
inline constexpr std::size_t variable_operand = 9;
/// A DebugTypeComposite lists its members from here on.
inline constexpr std::size_t first_member_operand = 11;
/// A DebugTypeBasic has this encoding for an unsigned integer.
inline constexpr std::uint32_t unsigned_encoding = 6;

/// Whether `instruction` is a DebugGlobalVariable.
[[nodiscard]] inline bool is_variable(const Module& module, const Instruction& instruction) {
  return instruction[1] == global_variable &&
         module.extended_set(instruction).starts_with("NonSemantic.Shader.DebugInfo.");
}

}  // namespace ferry::spirv::debug_info
