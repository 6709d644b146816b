// Carries a shader's names, which may hold any bytes, into C++.
#pragma once

#include <string>
#include <string_view>

namespace ferry::tool::shader {

/// `name` itself if C++ allows it and it is unlikely to be a macro; else the nearest name that is
/// so. `fallback` stands in when it has no letter or digit.
[[nodiscard]] std::string identifier(std::string_view name, std::string_view fallback);

/// Two identifiers as one, without the reserved double underscore.
[[nodiscard]] std::string with_suffix(std::string_view name, std::string_view suffix);

/// A string literal in plain ASCII, which is safe in a `//` comment too.
[[nodiscard]] std::string literal(std::string_view bytes);

}  // namespace ferry::tool::shader
