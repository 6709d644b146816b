#pragma once

#include "webgpu/family.hpp"

namespace ferry::webgpu {

/// The program's WGSL, with the declarations that it uses, on their routes.
Result<std::string> write_wgsl(const Family& family, const ProgramSource& program);

/// A module-scope variable. `space` is empty, or in angle brackets.
std::string variable(Slot slot, std::string_view space, std::string_view name,
                     std::string_view type);

}  // namespace ferry::webgpu
