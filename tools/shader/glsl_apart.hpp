// glslang sets no limit on the depth of an expression or the growth of macros, so a user's GLSL is
// compiled in a child process. GlslOptions::on_lookup then has no effect on this one.
#pragma once

#include "shader/glsl.hpp"

namespace ferry::tool::shader {

/// Throws std::runtime_error if compile_glsl() would crash, or run for too long.
void require_tractable(const std::filesystem::path& file, const std::string& source, Stage stage,
                       const GlslOptions& options);

/// Throws as require_tractable() and compile_glsl() do.
[[nodiscard]] Module compile_apart(const std::filesystem::path& file, const std::string& source,
                                   Stage stage, const GlslOptions& options);

}  // namespace ferry::tool::shader
