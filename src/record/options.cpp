#include "record/options.hpp"

#include <ferry/plan/planner.hpp>

#include <cstdlib>

#include "message.hpp"

namespace ferry {

Result<void> check(const MemoryOptions& memory) {
  // One descriptor spans a page of records, and every device allows this much.
  constexpr std::uint32_t largest = Limits{}.storage.max_range;
  if (memory.first_page_bytes == 0 || memory.first_page_bytes > memory.largest_page_bytes ||
      memory.largest_page_bytes > largest) {
    return fail(ErrorCode::invalid_argument, "pages of ", memory.first_page_bytes, " to ",
                memory.largest_page_bytes, " bytes are not a range within 1 to ", largest);
  }
  if (memory.budget_bytes < memory.first_page_bytes) {
    return fail(ErrorCode::invalid_argument, "a budget of ", memory.budget_bytes,
                " bytes has no room for a first page of ", memory.first_page_bytes);
  }
  return {};
}

Result<RouteRules> read_rules(const std::optional<std::string>& given) {
  const char* variable = std::getenv("FERRY_ROUTES");
  auto rules = RouteRules::parse(given.value_or(variable != nullptr ? variable : ""));
  return rules ? rules : within(rules.error(), given ? "Options::route_rules" : "FERRY_ROUTES");
}

}  // namespace ferry
