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

/// The same at module scope, where it must not hide a type or an enumerant either.
std::string global_identifier_for(std::string_view name);

/// Fails with invalid_argument unless a block or a resource can have that name.
Result<void> check_name(std::string_view name);

}  // namespace ferry::wgsl
