#include "wgsl/mentions.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "wgsl/names.hpp"

namespace ferry::wgsl {
namespace {

using Tokens = std::span<const std::string_view>;

/// Whether the name that follows `before` may be written. A statement that starts with a variable
/// can only be an assignment.
bool may_be_written(Tokens before) {
  while (before.back() == "(") before = before.first(before.size() - 1);
  const std::string_view last = before.back();
  if (last == "&" && before.size() >= 3) {
    // It takes an address only where an operand is due.
    const std::string_view previous = before[before.size() - 2];
    return std::string_view("(,=*{};").find(previous) != std::string_view::npos &&
           before[before.size() - 3] != "arrayLength";
  }
  return last == ";" || last == "{" || last == "}" || last == "for";
}

bool starts_with_literal(Tokens call) {
  return call.size() > 2 && call[0] == "(" && call[1][0] >= '0' && call[1][0] <= '9' &&
         (call[2] == ")" || call[2] == ",");
}

/// The parameters and locals that hide module-scope names.
class Scopes {
 public:
  [[nodiscard]] bool hide(std::string_view name) const {
    return std::ranges::count(locals_, name, &Local::name) != 0;
  }
  [[nodiscard]] bool in_body() const { return braces_ != 0; }

  /// Returns whether `token`, which `next` follows, is a name that is being declared.
  bool take(std::string_view token, std::string_view next) {
    if (token == "(" || token == ")") parentheses_ += token == "(" ? 1 : -1;
    if (token == "{" || token == "}") braces_ += token == "{" ? 1 : -1;
    if (token == "}")
      std::erase_if(locals_, [&](const Local& each) { return each.depth > braces_; });
    // A local's scope starts after its own initial value.
    if (token == ";" && !declared_.name.empty()) locals_.push_back(std::exchange(declared_, {}));
    if (!in_body() && next == ":") locals_.push_back({token, 1});
    if (token == "let" || token == "var" || token == "const") {
      expects_name_ = true;
    } else if (expects_name_ && is_word_letter(token[0]) && next != ">") {
      // In parentheses, it is a loop's.
      declared_ = {token, parentheses_ == 0 ? braces_ : braces_ + 1};
      expects_name_ = false;
      return true;
    }
    return false;
  }

 private:
  struct Local {
    std::string_view name;
    std::ptrdiff_t depth = 0;
  };

  std::vector<Local> locals_;
  Local declared_;
  bool expects_name_ = false;
  std::ptrdiff_t braces_ = 0;
  std::ptrdiff_t parentheses_ = 0;
};

}  // namespace

Mentions Mentions::in(Tokens function) {
  Mentions found;
  Scopes scopes;
  for (std::size_t i = 1; i + 1 < function.size(); ++i) {
    const std::string_view token = function[i];
    if (scopes.take(token, function[i + 1]) || !scopes.in_body() || !is_word_letter(token[0]) ||
        function[i - 1] == "." || scopes.hide(token))
      continue;
    found.words.emplace(token);
    if (function[i + 1] == "(") found.calls.emplace(token);
    if (starts_with_literal(function.subspan(i + 1))) found.calls_with_literal.emplace(token);
    if (may_be_written(function.first(i))) found.writes.emplace(token);
  }
  return found;
}

void Mentions::add(const Mentions& other) {
  words.insert(other.words.begin(), other.words.end());
  calls.insert(other.calls.begin(), other.calls.end());
  writes.insert(other.writes.begin(), other.writes.end());
  calls_with_literal.insert(other.calls_with_literal.begin(), other.calls_with_literal.end());
}

}  // namespace ferry::wgsl
