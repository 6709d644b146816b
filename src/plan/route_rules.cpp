#include <ferry/plan/route_rules.hpp>

#include <algorithm>
#include <array>

#include "message.hpp"

namespace ferry {
namespace {

constexpr std::array<std::string_view, 3> frequency_names{"per_frame", "per_material", "per_draw"};

std::string_view trimmed(std::string_view words) {
  words.remove_prefix(std::min(words.find_first_not_of(" \t"), words.size()));
  return words.substr(0, words.find_last_not_of(" \t") + 1);
}

}  // namespace

Result<RouteRules> RouteRules::parse(std::string_view rules) {
  RouteRules parsed;
  while (!rules.empty()) {
    const std::size_t comma = std::min(rules.find(','), rules.size());
    const std::string_view rule = trimmed(rules.substr(0, comma));
    rules.remove_prefix(std::min(comma + 1, rules.size()));
    if (rule.empty()) continue;

    const bool forbids = rule.front() == '-';
    const std::size_t split = forbids ? 0 : rule.find('=');
    const auto route = split == std::string_view::npos
                           ? std::nullopt
                           : parse_route(trimmed(rule.substr(split + 1)));
    if (!route || (forbids ? route == Route::automatic : split == 0)) {
      return fail(ErrorCode::invalid_argument, "the rule '", rule,
                  "' is neither NAME=ROUTE nor -ROUTE, where a route is uniform, dynamic, push, "
                  "batch, inline or push-descriptor");
    }
    if (forbids) {
      parsed.forbidden_.push_back(*route);
    } else {
      // In front, so that the last rule for a name wins.
      parsed.forced_.insert(parsed.forced_.begin(), {text(trimmed(rule.substr(0, split))), *route});
    }
  }
  return parsed;
}

std::optional<Route> RouteRules::forced(std::string_view block, Frequency frequency) const {
  for (const std::string_view target :
       {block, frequency_names[static_cast<std::size_t>(frequency)]}) {
    const auto rule = std::ranges::find(forced_, target, &Force::target);
    if (rule != forced_.end()) return rule->route;
  }
  return std::nullopt;
}

}  // namespace ferry
