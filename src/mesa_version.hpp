// Mesa's drivers state their release in a text. Lavapipe's driverVersion is 0.0.1 up to Mesa 25.0.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

namespace ferry {

/// The first number of the release that `description` names: 25 for "Mesa 25.0.7 (LLVM 15.0.6)".
inline std::optional<std::uint32_t> mesa_major_version(std::string_view description) {
  constexpr std::string_view prefix = "Mesa ";
  const std::size_t start = description.find(prefix);
  if (start == std::string_view::npos) return std::nullopt;
  description.remove_prefix(start + prefix.size());
  std::uint32_t number = 0;
  if (std::from_chars(description.data(), description.data() + description.size(), number).ec !=
      std::errc())
    return std::nullopt;
  return number;
}

/// The first release in which lavapipe was seen to have none of the faults of Mesa 22.3.
inline constexpr std::uint32_t mended_lavapipe = 25;

}  // namespace ferry
