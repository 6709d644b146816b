#include "layout/nearest_name.hpp"

#include <algorithm>

#include "message.hpp"

namespace ferry {
namespace {

bool is_same_letter(char first, char second) {
  const auto lower = [](char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter | 32 : letter;
  };
  return lower(first) == lower(second);
}

/// Whether at most `slips` turn one into the other, in either case. A slip adds, drops or changes a
/// letter, or swaps two.
bool is_within_slips(std::string_view first, std::string_view second, std::size_t slips) {
  while (!first.empty() && !second.empty() && is_same_letter(first[0], second[0])) {
    first.remove_prefix(1);
    second.remove_prefix(1);
  }
  if (first.empty() || second.empty()) return first.size() + second.size() <= slips;
  const auto after = [&](std::size_t one, std::size_t other) {
    return is_within_slips(first.substr(one), second.substr(other), slips - 1);
  };
  const bool swaps = first.size() > 1 && second.size() > 1 && is_same_letter(first[0], second[1]) &&
                     is_same_letter(first[1], second[0]);
  return slips != 0 && (after(1, 1) || after(1, 0) || after(0, 1) || (swaps && after(2, 2)));
}

}  // namespace

std::string nearest_name(std::string_view given, std::span<const std::string_view> names) {
  constexpr std::size_t most_slips = 3;
  for (std::size_t slips = 0; slips <= std::min(given.size() / 3, most_slips); ++slips) {
    for (const std::string_view name : names) {
      if (name != given && is_within_slips(given, name, slips))
        return text("; did you mean '", name, "'?");
    }
  }
  return "";
}

}  // namespace ferry
