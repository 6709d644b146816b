#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace ferry::tool::view {

/// Notices that small files have changed. It compares their bytes, so neither the way that an
/// editor saves nor the grain of the file system's clock matters.
class FileWatch {
 public:
  /// Call it before you read `file`, which need not exist. One that is watched already stays as is.
  void add(const std::filesystem::path& file);

  /// Whether any differs from when it was added, and all are as the call before found them: a file
  /// is missing or cut short for a moment while it is saved.
  [[nodiscard]] bool changed();

 private:
  /// Nothing for a file that can't be read.
  using Contents = std::map<std::filesystem::path, std::optional<std::string>>;

  Contents added_;
  Contents latest_;
};

}  // namespace ferry::tool::view
