// Builds the text of errors and reasons, without pulling iostreams into the library.
#pragma once

#include <ferry/error.hpp>

#include <concepts>
#include <string>
#include <string_view>

namespace ferry {

inline void append(std::string& text, std::string_view part) { text += part; }
void append(std::string& text, std::integral auto number) { text += std::to_string(number); }

/// Joins strings and integers.
template <class... Parts>
std::string text(const Parts&... parts) {
  std::string joined;
  (append(joined, parts), ...);
  return joined;
}

template <class... Parts>
Error fail(ErrorCode code, const Parts&... parts) {
  return {code, text(parts...)};
}

/// The same error, with the enclosing operation in front.
template <class... Parts>
Error within(const Error& error, const Parts&... parts) {
  return {error.code, text(parts..., ": ", error.message)};
}

/// Says which program an error is about, if there are several.
inline Error about_program(const Error& error, std::size_t program, std::size_t programs) {
  return programs == 1 ? error : within(error, "program ", program);
}

}  // namespace ferry
