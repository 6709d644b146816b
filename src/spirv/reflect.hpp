#pragma once

#include <ferry/shader/shader.hpp>

#include "spirv/entry_point.hpp"

namespace ferry::spirv {

Result<Interface> reflect(const Module& module, const EntryPoint& entry, const ShaderCode& code,
                          Language if_stripped);

/// Each variable alone, with its types as written (see ModuleContents). Its masks of stages tell
/// only whether they are empty. Requires that each has a slot.
Result<std::vector<Resource>> reflect_as_written(const Module& module,
                                                 std::span<const Variable> variables);

}  // namespace ferry::spirv
