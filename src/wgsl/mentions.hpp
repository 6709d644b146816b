#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>

namespace ferry::wgsl {

/// The module-scope names that some functions use.
struct Mentions {
  using Names = std::set<std::string, std::less<>>;

  /// `function` is the tokens from its name to its closing brace.
  static Mentions in(std::span<const std::string_view> function);
  void add(const Mentions& other);

  Names words;
  /// Those of them that are called, and those that are assigned to or whose address is taken.
  Names calls;
  Names writes;
  /// Those that are called with a first argument that is just a number.
  Names calls_with_literal;
};

}  // namespace ferry::wgsl
