#pragma once

#include "shader/generator/module.hpp"
#include "shader/glsl_options.hpp"

namespace ferry::tool::shader {

/// Reads SPIR-V, or compiles GLSL. Throws std::runtime_error, naming the file.
[[nodiscard]] Module load(const std::filesystem::path& file, const GlslOptions& options);

}  // namespace ferry::tool::shader
