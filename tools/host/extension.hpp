#pragma once

#include <cctype>
#include <filesystem>
#include <string>

namespace ferry::tool {

/// In small letters, without the dot.
inline std::string plain_extension(const std::filesystem::path& file) {
  std::string extension = file.extension().string().erase(0, 1);
  for (char& letter : extension) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return extension;
}

}  // namespace ferry::tool
