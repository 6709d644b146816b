#pragma once

#include <span>
#include <string>
#include <string_view>

#include "shader/generator/module.hpp"

namespace ferry::tool::shader {

/// Whether `name`, such as "game::shaders", can be a header's namespace.
[[nodiscard]] bool is_namespace(std::string_view name);

/// A self-contained header with a struct for each block of `modules`. Requires is_namespace(space).
/// Throws std::runtime_error, naming the file at fault.
[[nodiscard]] std::string cpp_header(std::span<const Module> modules, std::string_view space);

}  // namespace ferry::tool::shader
