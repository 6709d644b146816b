#include "wgsl/tokens.hpp"

#include <algorithm>

#include "wgsl/names.hpp"

namespace ferry::wgsl {
namespace {

/// Block comments nest.
std::size_t length_of_block_comment(std::string_view rest) {
  std::size_t depth = 0;
  std::size_t at = 0;
  do {
    const std::string_view pair = rest.substr(at, 2);
    if (pair == "/*") ++depth;
    if (pair == "*/") --depth;
    at += pair == "/*" || pair == "*/" ? 2U : 1U;
  } while (depth != 0 && at < rest.size());
  return at;
}

}  // namespace

std::vector<std::string_view> tokens_of(std::string_view wgsl) {
  std::string_view rest = wgsl;
  std::vector<std::string_view> tokens;
  while (!rest.empty()) {
    std::size_t length = 1;
    if (rest.starts_with("//")) {
      length = std::min(rest.find_first_of("\n\v\f\r"), rest.size());
    } else if (rest.starts_with("/*")) {
      length = length_of_block_comment(rest);
    } else if (is_word_letter(rest[0])) {
      length =
          static_cast<std::size_t>(std::ranges::find_if_not(rest, is_word_letter) - rest.begin());
      tokens.push_back(rest.substr(0, length));
    } else if (rest[0] > ' ') {
      tokens.push_back(rest.substr(0, 1));
    }
    rest.remove_prefix(length);
  }
  return tokens;
}

}  // namespace ferry::wgsl
