#pragma once

#include <cctype>
#include <filesystem>
#include <string>

namespace ferry::tool {

/// Changes only the letters of ASCII.
inline std::string in_small_letters(std::string text) {
  for (char& letter : text) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return text;
}

/// In small letters, without the dot.
inline std::string plain_extension(const std::filesystem::path& file) {
  return in_small_letters(file.extension().string().erase(0, 1));
}

}  // namespace ferry::tool
