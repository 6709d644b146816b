// Files for tests. Whatever fails here throws, so that no test passes on a file that is not there.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ferry::test {

/// A new, empty folder that is removed with its contents.
class ScratchFolder {
 public:
  explicit ScratchFolder(
      const std::filesystem::path& parent = std::filesystem::temp_directory_path());
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

/// These make the file's folder too, and return `file`.
std::filesystem::path write_file(const std::filesystem::path& file, std::string_view bytes);
std::filesystem::path write_words(const std::filesystem::path& file,
                                  std::span<const std::uint32_t> words);

[[nodiscard]] std::string read_file(const std::filesystem::path& file);
/// The file's whole words.
[[nodiscard]] std::vector<std::uint32_t> read_words(const std::filesystem::path& file);

}  // namespace ferry::test
