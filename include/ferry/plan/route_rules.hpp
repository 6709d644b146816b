#pragma once

#include <ferry/error.hpp>
#include <ferry/plan/route.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ferry {

/// Routes that are forced or forbidden from outside the code. A context reads them from the
/// environment variable FERRY_ROUTES, as a list with commas:
///
///     FERRY_ROUTES=object=push,per_material=uniform,-batch
///
/// `NAME=ROUTE` forces the route of each block of that name, or else of that frequency, in place of
/// what the code asked for. `-ROUTE` forbids a route to every block.
class RouteRules {
 public:
  /// Fails with invalid_argument, naming the rule that it can't read.
  static Result<RouteRules> parse(std::string_view rules);

  /// The route that a rule gives the block of that name, or else its frequency.
  [[nodiscard]] std::optional<Route> forced(std::string_view block, Frequency frequency) const;
  /// The routes that no block may take.
  [[nodiscard]] const std::vector<Route>& forbidden() const { return forbidden_; }

 private:
  struct Force {
    std::string target;
    Route route;
  };

  std::vector<Force> forced_;
  std::vector<Route> forbidden_;
};

}  // namespace ferry
