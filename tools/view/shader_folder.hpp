#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "view/file_watch.hpp"

namespace ferry::tool::view {

/// The SPIR-V of each of the renderer's stages, by the name of its file.
using Modules = std::map<std::string, std::vector<std::uint32_t>, std::less<>>;

[[nodiscard]] Modules builtin_modules();

/// The renderer's GLSL, in files that the user edits.
class ShaderFolder {
 public:
  /// Makes the folder, and writes each built-in source that it lacks. It overwrites nothing.
  /// Throws std::runtime_error, naming what can't be written.
  explicit ShaderFolder(std::filesystem::path folder);

  /// Throws std::runtime_error with the file and the compiler's first error.
  [[nodiscard]] Modules compile();
  /// Whether a built-in source, or another file that the last compile() read or sought, has been
  /// saved since, as FileWatch::changed() tells it.
  [[nodiscard]] bool saved() { return watch_.changed(); }

  [[nodiscard]] const std::filesystem::path& path() const { return folder_; }

 private:
  std::filesystem::path folder_;
  FileWatch watch_;
};

}  // namespace ferry::tool::view
