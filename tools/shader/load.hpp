#pragma once

#include <span>

#include "shader/generator/module.hpp"
#include "shader/glsl_options.hpp"

namespace ferry::tool::shader {

/// Reads SPIR-V, or compiles GLSL. Throws std::runtime_error, naming the file. `language` is
/// what SPIR-V was compiled from.
[[nodiscard]] Module load(const std::filesystem::path& file, const GlslOptions& options,
                          Language language);
[[nodiscard]] std::vector<Module> load_all(std::span<const std::filesystem::path> files,
                                           const GlslOptions& options, Language language);

/// The modules' files, and all that they include.
[[nodiscard]] std::vector<std::filesystem::path> inputs_of(std::span<const Module> modules);

}  // namespace ferry::tool::shader
