#pragma once

#include "shader/generator/module.hpp"
#include "shader/glsl_options.hpp"

namespace ferry::tool::shader {

/// Reads SPIR-V, or compiles GLSL. Throws std::runtime_error, naming the file. `language` is
/// what SPIR-V was compiled from.
[[nodiscard]] Module load(const std::filesystem::path& file, const GlslOptions& options,
                          Language language);

}  // namespace ferry::tool::shader
