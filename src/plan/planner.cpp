#include <ferry/plan/planner.hpp>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "message.hpp"
#include "plan/budgets.hpp"

namespace ferry {
namespace {

/// A block that changes seldom is copied into every record only if it is small and nothing else is
/// left.
constexpr std::uint32_t largest_last_resort_field = 1024;
/// Larger blocks are mostly arrays, which GPUs read faster from a uniform buffer.
constexpr std::uint32_t largest_preferred_row = 1024;

std::string_view merit(Route route) {
  switch (route) {
    case Route::batch:
      return "an array of per-draw records lets the draws merge";
    case Route::push:
      return "it fits in push constants, which need no memory and no descriptor";
    case Route::dynamic:
      return "a dynamic offset changes it without another descriptor set";
    case Route::inline_block:
      return "it fits in its descriptor set, so it needs no buffer";
    case Route::push_descriptor:
      return "pushing it with the resources beside it needs no descriptor pool";
    default:
      return "a plain descriptor serves all the draws that share a value";
  }
}

class Planner {
 public:
  Planner(const Limits& limits, const Interface& all, std::span<const RouteRequest> requests)
      : limits_(limits), all_(all), requests_(requests), budgets_(limits, all, requests) {}

  Result<RouteChoice> choose(const RouteRequest& request) {
    const Resource& block = *all_.find(request.slot);
    const bool forced = request.route != Route::automatic;
    std::string declined;
    if (!forced && prefers_table(request, block)) {
      auto why_not = budgets_.table_obstacle(block);
      if (!why_not) why_not = obstacle(Route::batch, request, block);
      if (!why_not) {
        budgets_.take(Route::batch, block);
        return RouteChoice{Route::batch, "a table of materials lets draws merge across them"};
      }
      declined = text("; not batch: ", *why_not);
    }
    for (const Route route : forced ? std::vector{request.route} : candidates(request, block)) {
      const auto why_not = obstacle(route, request, block);
      if (!why_not) {
        budgets_.take(route, block);
        return RouteChoice{route, text(forced ? "asked for by name" : merit(route), declined)};
      }
      if (forced) {
        return fail(ErrorCode::route_unavailable, "the ", to_string(route), " route can't serve ",
                    to_string(block), ": ", *why_not);
      }
      declined += text("; not ", to_string(route), ": ", *why_not);
    }
    return fail(ErrorCode::limit_exceeded, "no route can serve ", to_string(block), declined);
  }

  /// Puts the per-material blocks on the batch route into a table: all of them, or none.
  void fill_table(std::span<RouteChoice> choices) const {
    const auto belongs = [&](std::size_t i) {
      return choices[i].route == Route::batch && requests_[i].frequency == Frequency::per_material;
    };
    for (std::size_t i = 0; i < choices.size(); ++i) {
      if (belongs(i) && budgets_.table_obstacle(*all_.find(requests_[i].slot))) return;
    }
    for (std::size_t i = 0; i < choices.size(); ++i) choices[i].in_table = belongs(i);
  }

 private:
  [[nodiscard]] static bool prefers_table(const RouteRequest& request, const Resource& block) {
    return request.frequency == Frequency::per_material &&
           block.kind == ResourceKind::uniform_block &&
           block.block->size() <= largest_preferred_row;
  }

  [[nodiscard]] bool is_absent(Route route) const {
    return std::ranges::count(limits_.absent_routes, route) != 0;
  }

  [[nodiscard]] std::vector<Route> candidates(const RouteRequest& request,
                                              const Resource& block) const {
    std::vector<Route> routes = preferences(request, block);
    std::vector last_resorts{Route::dynamic, Route::uniform, Route::inline_block, Route::push,
                             Route::push_descriptor};
    if (block.kind == ResourceKind::push_block) last_resorts.clear();
    if (block.block->size() <= largest_last_resort_field) last_resorts.push_back(Route::batch);
    for (const Route route : last_resorts) {
      if (std::ranges::count(routes, route) == 0) routes.push_back(route);
    }
    std::erase_if(routes, [&](Route route) { return is_absent(route); });
    return routes;
  }

  [[nodiscard]] std::vector<Route> preferences(const RouteRequest& request,
                                               const Resource& block) const {
    const bool per_draw = request.frequency == Frequency::per_draw;
    if (block.kind == ResourceKind::push_block) {
      return per_draw ? std::vector{Route::batch, Route::push} : std::vector{Route::push};
    }
    if (request.frequency == Frequency::per_frame) return {Route::uniform};

    // A set that mixes frequencies is written again whenever its most frequent part changes.
    const std::uint32_t set = block.slot.set;
    const bool unmixed = std::ranges::none_of(requests_, [&](const RouteRequest& other) {
      return other.slot.set == set && other.frequency != request.frequency;
    });
    // One command binds a draw's offset and its material's set, while a push is a command of its
    // own. An inline block makes that bind the slower.
    const bool binds_with_material =
        request.is_drawn_by_host &&
        std::ranges::count(requests_, per_draw ? Frequency::per_material : Frequency::per_draw,
                           &RouteRequest::frequency) != 0;
    if (!per_draw)
      return unmixed && !binds_with_material ? std::vector{Route::inline_block}
                                             : std::vector{Route::dynamic};
    const bool beside_resources = std::ranges::any_of(all_.resources, [&](const Resource& other) {
      return other.slot.set == set && other.used_in != 0 && budgets_.is_hosts(other);
    });
    if (unmixed && beside_resources) return {Route::batch, Route::push, Route::push_descriptor};
    // On NVIDIA's driver a dispatch with push constants takes twice as long as with an offset.
    if (block.used_in == mask_of(Stage::compute)) return {Route::batch, Route::dynamic};
    if (binds_with_material) return {Route::batch, Route::dynamic, Route::push};
    return {Route::batch, Route::push};
  }

  [[nodiscard]] std::optional<std::string> obstacle(Route route, const RouteRequest& request,
                                                    const Resource& block) const {
    if (is_absent(route)) return "it is unavailable on this graphics API";
    if (std::ranges::count(request.forbidden, route) != 0) return "a route rule forbids it";
    if (route == Route::batch && request.batch_obstacle) return request.batch_obstacle;
    if (route == Route::push && request.push_obstacle) return request.push_obstacle;
    return budgets_.obstacle(route, block);
  }

  const Limits& limits_;
  const Interface& all_;
  std::span<const RouteRequest> requests_;
  Budgets budgets_;
};

}  // namespace

Result<std::vector<RouteChoice>> plan_routes(const Limits& limits, const Interface& all,
                                             std::span<const RouteRequest> requests) {
  for (const RouteRequest& request : requests) {
    const Resource* resource = all.find(request.slot);
    if (resource == nullptr || !resource->block) {
      return fail(ErrorCode::not_found, "there is no block at set ", request.slot.set, ", binding ",
                  request.slot.binding);
    }
  }

  // Ties go by slot, so the order of declaration changes nothing.
  std::vector<std::size_t> order(requests.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) {
    const RouteRequest& request = requests[i];
    return std::tuple(request.route == Route::automatic, -static_cast<int>(request.frequency),
                      request.slot);
  });

  Planner planner(limits, all, requests);
  std::vector<RouteChoice> choices(requests.size());
  for (const std::size_t i : order) {
    auto choice = planner.choose(requests[i]);
    if (!choice) return choice.error();
    choices[i] = *std::move(choice);
  }
  planner.fill_table(choices);
  return choices;
}

}  // namespace ferry
