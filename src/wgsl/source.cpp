#include "wgsl/source.hpp"

#include <algorithm>
#include <optional>

#include "wgsl/tokens.hpp"

namespace ferry::wgsl {
namespace {

using Tokens = std::span<const std::string_view>;

std::optional<Stage> stage_named(std::string_view attribute) {
  for (const Stage stage : {Stage::vertex, Stage::fragment, Stage::compute}) {
    if (attribute == to_string(stage)) return stage;
  }
  return std::nullopt;
}

/// The first declaration or directive, with its attributes.
Tokens first_declaration(Tokens tokens) {
  std::ptrdiff_t depth = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i] == "{") ++depth;
    if (tokens[i] == "}") --depth;
    if (depth <= 0 && (tokens[i] == "}" || tokens[i] == ";")) return tokens.first(i + 1);
  }
  return tokens;
}

}  // namespace

Source::Source(std::string_view wgsl)
    : text_(wgsl.substr(wgsl.starts_with("\xEF\xBB\xBF") ? 3 : 0)) {
  const std::vector<std::string_view> tokens = tokens_of(text_);
  for (Tokens rest = tokens; !rest.empty();) {
    const Tokens declaration = first_declaration(rest);
    rest = rest.subspan(declaration.size());
    if (declaration[0] == "diagnostic" &&
        std::ranges::count(declaration, "derivative_uniformity") != 0)
      sets_uniformity_rule_ = true;
    // One that is not closed stays in the text, for WebGPU to complain of.
    const auto keyword = std::ranges::find(declaration, "fn");
    if (declaration.end() - keyword < 3 || declaration.back() != "}") continue;

    const std::string name(keyword[1]);
    for (auto token = declaration.begin(); token != keyword; ++token) {
      if (const auto stage = stage_named(*token);
          stage && token != declaration.begin() && token[-1] == "@")
        entry_points_.push_back({*stage, name});
    }
    functions_[name] = {static_cast<std::size_t>(declaration.front().data() - text_.data()),
                        static_cast<std::size_t>(declaration.back().data() - text_.data()) + 1,
                        Mentions::in({keyword + 1, declaration.end()})};
  }
}

Mentions Source::reachable_from(std::string_view function) const {
  Mentions all{.calls = {std::string(function)}};
  for (std::vector pending{function}; !pending.empty();) {
    const auto found = functions_.find(pending.back());
    pending.pop_back();
    if (found == functions_.end()) continue;
    for (const std::string& callee : found->second.mentions.calls) {
      if (!all.calls.contains(callee)) pending.emplace_back(callee);
    }
    all.add(found->second.mentions);
  }
  return all;
}

std::string Source::text_with_only(const Mentions::Names& functions) const {
  std::string text = text_;
  for (const auto& [name, function] : functions_) {
    if (functions.contains(name)) continue;
    for (std::size_t i = function.begin; i < function.end; ++i) {
      if (text[i] != '\n' && text[i] != '\r') text[i] = ' ';
    }
  }
  return text;
}

}  // namespace ferry::wgsl
