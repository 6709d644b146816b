#pragma once

#include <filesystem>
#include <functional>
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
  /// Is told of each place where an included file is sought, before it is read.
  std::function<void(const std::filesystem::path&)> on_lookup;
};

}  // namespace ferry::tool::shader
