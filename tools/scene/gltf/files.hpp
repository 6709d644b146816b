// The bytes behind a glTF file's URIs.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace ferry::tool::scene::gltf {

using Bytes = std::vector<unsigned char>;

/// Reads the files of one scene, up to file_limit in all. `owner` is what a refusal blames.
class Files {
 public:
  explicit Files(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Reads a regular file.
  Bytes read(const std::filesystem::path& file, const std::string& owner);
  /// Decodes a data URI, or reads a path that counts from the scene's folder. Refuses any URL.
  Bytes read_uri(const std::string& uri, const std::string& owner);
  /// Counts the file that `uri` names, if it names one, among paths(). It need not exist.
  void note(const std::string& uri);
  /// Of each file that was read or noted.
  [[nodiscard]] const std::vector<std::filesystem::path>& paths() const { return paths_; }

 private:
  /// Some exporters escape nothing, and those on Windows and macOS need not mind a name's case.
  [[nodiscard]] std::filesystem::path locate(const std::string& uri) const;

  std::filesystem::path folder_;
  std::vector<std::filesystem::path> paths_;
  std::uint64_t bytes_read_ = 0;
};

/// Such as "images[0] (wood.png)", or `owner` alone where `uri` names no file.
[[nodiscard]] std::string describe(const std::string& owner, const std::string& uri);

}  // namespace ferry::tool::scene::gltf
