#pragma once

#include <fmt/core.h>

#include <stdexcept>

namespace ferry::test::fake {

/// Ends the call that broke a rule. It is caught before it leaves the driver.
class Violation : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Numbers in parentheses at the end of a complaint are those of the rule's VUID.
template <class... Arguments>
void require(bool holds, std::string_view complaint, const Arguments&... arguments) {
  if (!holds) throw Violation(fmt::vformat(complaint, fmt::make_format_args(arguments...)));
}

}  // namespace ferry::test::fake
