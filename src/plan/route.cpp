#include <ferry/plan/route.hpp>

#include <algorithm>
#include <array>

namespace ferry {
namespace {

constexpr std::array<std::string_view, 7> route_names{"auto",  "uniform", "dynamic",        "push",
                                                      "batch", "inline",  "push-descriptor"};

}  // namespace

std::string_view to_string(Route route) { return route_names[static_cast<std::size_t>(route)]; }

std::optional<Route> parse_route(std::string_view name) {
  const auto found = std::ranges::find(route_names, name);
  if (found == route_names.end()) return std::nullopt;
  return static_cast<Route>(found - route_names.begin());
}

}  // namespace ferry
