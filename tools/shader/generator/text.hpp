#pragma once

#include <concepts>
#include <string>
#include <string_view>

namespace ferry::tool::shader {

inline void append(std::string& joined, std::string_view part) { joined += part; }
void append(std::string& joined, std::integral auto number) { joined += std::to_string(number); }

/// Joins strings and integers, since the generator is built where fmt may be absent.
template <class... Parts>
std::string text(const Parts&... parts) {
  std::string joined;
  (append(joined, parts), ...);
  return joined;
}

/// `words` without the control characters that would break a line or drive a terminal.
inline std::string printable(std::string words) {
  for (char& letter : words) {
    if (static_cast<unsigned char>(letter) < ' ' || letter == '\x7f') letter = '?';
  }
  return words;
}

}  // namespace ferry::tool::shader
