#pragma once

#include "webgpu/family.hpp"
#include "wgsl/types.hpp"

namespace ferry::webgpu {

/// The program's WGSL, with all of the family's declarations on their routes.
Result<std::string> write_wgsl(const Family& family, const ProgramSource& program);

/// A uniform block's variable, and `fn name(parameters)` that reads it.
std::string uniform_block_wgsl(wgsl::Types& types, const std::string& name, const HostType& type,
                               Slot slot, std::string_view parameters);

}  // namespace ferry::webgpu
