// The options that a context of any API takes.
#pragma once

#include <ferry/memory/options.hpp>
#include <ferry/plan/route_rules.hpp>

namespace ferry {

Result<void> check(const MemoryOptions& memory);

/// Those given, or else those of the environment variable FERRY_ROUTES.
Result<RouteRules> read_rules(const std::optional<std::string>& given);

}  // namespace ferry
