// Compiles GLSL with glslang.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "shader/generator/module.hpp"
#include "shader/glsl_options.hpp"

namespace ferry::tool::shader {

/// Of a file with all that it includes.
inline constexpr std::size_t max_source_mebibytes = 4;

/// The extension that GLSL files of that stage have, such as "vert".
[[nodiscard]] std::string_view extension_of(Stage stage);
[[nodiscard]] std::optional<Stage> stage_with_extension(std::string_view extension);

/// `source` is what `file` holds. Throws std::runtime_error with the compiler's first error.
[[nodiscard]] Module compile_glsl(const std::filesystem::path& file, const std::string& source,
                                  Stage stage, const GlslOptions& options);

}  // namespace ferry::tool::shader
