#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <ferry/shader/interface.hpp>

namespace ferry::tool::shader {

/// How GLSL source is compiled.
struct GlslOptions {
  /// Without one, the file's name tells.
  std::optional<Stage> stage;
  std::vector<std::filesystem::path> include_folders;
  /// Each NAME or NAME=VALUE.
  std::vector<std::string> defines;
};

}  // namespace ferry::tool::shader
