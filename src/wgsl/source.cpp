#include "wgsl/source.hpp"

#include <algorithm>
#include <utility>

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

/// Words, and single other characters, without blanks and comments.
std::vector<std::string_view> tokens_of(std::string_view rest) {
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

std::optional<Stage> stage_named(std::string_view attribute) {
  for (const Stage stage : {Stage::vertex, Stage::fragment, Stage::compute}) {
    if (attribute == to_string(stage)) return stage;
  }
  return std::nullopt;
}

}  // namespace

Source::Source(std::string_view wgsl)
    : text_(wgsl.substr(wgsl.starts_with("\xEF\xBB\xBF") ? 3 : 0)) {
  const std::vector<std::string_view> tokens = tokens_of(text_);
  std::string_view stage;
  Mentions* function = nullptr;
  std::ptrdiff_t depth = 0;
  bool in_directive = false;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view token = tokens[i];
    const std::string_view before = i == 0 ? "" : tokens[i - 1];
    if (token == "{") {
      ++depth;
    } else if (token == "}") {
      if (--depth == 0) function = nullptr;
    } else if (depth != 0) {
      if (function == nullptr || !is_word_letter(token[0]) || before == ".") continue;
      function->words.emplace(token);
      if (i + 1 < tokens.size() && tokens[i + 1] == "(") function->calls.emplace(token);
    } else if (before == "fn") {
      function = &functions_[std::string(token)];
      if (const auto named = stage_named(std::exchange(stage, {})))
        entry_points_.push_back({*named, std::string(token)});
    } else if (before == "@") {
      if (stage_named(token)) stage = token;
    } else {
      in_directive = token == "diagnostic" || (in_directive && token != ";");
      if (in_directive && token == "derivative_uniformity") sets_uniformity_rule_ = true;
    }
  }
}

Mentions Source::reachable_from(std::string_view function) const {
  Mentions all;
  for (std::vector pending{function}; !pending.empty();) {
    const auto found = functions_.find(pending.back());
    pending.pop_back();
    if (found == functions_.end()) continue;
    all.words.insert(found->second.words.begin(), found->second.words.end());
    for (const std::string& callee : found->second.calls) {
      if (all.calls.insert(callee).second) pending.emplace_back(callee);
    }
  }
  return all;
}

}  // namespace ferry::wgsl
