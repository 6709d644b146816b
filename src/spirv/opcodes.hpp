// Classes of instructions. They are spelled out, so no answer depends on the headers' version.
#pragma once

#include "spirv/module.hpp"

namespace ferry::spirv {

/// Whether it lets invocations see each other's values.
[[nodiscard]] bool is_subgroup_operation(const Module& module, const Instruction& instruction);

/// Whether ferry knows what this instruction of a function does.
[[nodiscard]] bool is_understood(const Module& module, const Instruction& instruction);

/// For messages: "a function call", "an instruction with opcode 4419".
[[nodiscard]] std::string describe(const Module& module, const Instruction& instruction);

}  // namespace ferry::spirv
