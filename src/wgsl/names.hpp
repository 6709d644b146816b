#pragma once

#include <ferry/error.hpp>

#include <string>
#include <string_view>

namespace ferry::wgsl {

/// Whether `letter` may be in an identifier. Any byte of a non-ASCII character counts.
constexpr bool is_word_letter(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
         (letter >= '0' && letter <= '9') || letter == '_' ||
         static_cast<unsigned char>(letter) >= 0x80;
}

/// An identifier that is as like `name` as WGSL allows: `Layers<6>` gives `Layers_6`, and `type`
/// gives `type_`.
std::string identifier_for(std::string_view name);

/// Whether WGSL has a type, an alias, an enumerant or a function of that name, which a declaration
/// at module scope would hide from the whole module.
bool is_predeclared(std::string_view name);

/// Like identifier_for(), but for module scope, where it hides no name of WGSL's or of ferry's.
std::string global_identifier_for(std::string_view name);

/// Fails with invalid_argument unless a block or a resource can have that name.
Result<void> check_name(std::string_view name);

}  // namespace ferry::wgsl
