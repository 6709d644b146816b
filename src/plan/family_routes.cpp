#include "plan/family_routes.hpp"

#include "message.hpp"

namespace ferry {
namespace {

/// The first obstacle that a program has for `block`; with `needs_all`, only if no program that
/// reads the block is without one.
std::optional<std::string> common_obstacle(std::span<const BatchObstacles> programs,
                                           std::size_t block, bool needs_all) {
  std::optional<std::string> first;
  for (const BatchObstacles& program : programs) {
    if (needs_all && program.reads[block] && !program.blocks[block]) return std::nullopt;
    if (!first) first = program.blocks[block];
  }
  return first;
}

}  // namespace

std::pair<Merging, std::string> find_merging(const ProgramLayout& layout,
                                             const BatchObstacles& program) {
  std::pair<Merging, std::string> least{program.textures ? Merging::records : Merging::all,
                                        program.textures.value_or("")};
  for (std::size_t block = 0; block < layout.routes.size(); ++block) {
    const Merging merging = layout.is_in_table[block] ? Merging::records : Merging::none;
    if (layout.routes[block].route == Route::batch && program.blocks[block] &&
        merging < least.first)
      least = {merging, text("for '", layout.routes[block].name, "', ", *program.blocks[block])};
  }
  return least;
}

Result<ProgramRoutes> ProgramRoutes::make(const ProgramLayout& layout,
                                          const BatchObstacles& program) {
  const auto [merging, reason] = find_merging(layout, program);
  ProgramRoutes own{merging, layout.routes};
  for (std::uint32_t block = 0; block < layout.routes.size(); ++block) {
    if (!layout.falls_back(block, merging) || !program.reads[block]) continue;
    if (!layout.fallbacks[block]) {
      return fail(ErrorCode::route_unavailable, "block '", layout.routes[block].name,
                  "' has no other route than batch, which this program can't take: ", reason);
    }
    own.routes[block] = *layout.fallbacks[block];
    own.routes[block].reason = text("the layout's fallback; not batch: ", reason);
  }
  return own;
}

Result<void> FamilyRoutes::plan(std::span<const BatchObstacles> programs,
                                const std::function<void(bool)>& with_routes) {
  for (const bool may_fall_back : {true, false}) {
    if (auto chosen = choose_routes(programs, may_fall_back); !chosen) return chosen;
    with_routes(may_fall_back);
    if (!may_fall_back || choose_fallbacks(programs)) break;
  }
  return {};
}

Result<void> FamilyRoutes::choose_routes(std::span<const BatchObstacles> programs,
                                         bool may_fall_back) {
  std::vector<RouteRequest> requests = requests_;
  for (std::size_t block = 0; block < requests.size(); ++block) {
    RouteRequest& request = requests[block];
    const bool is_automatic = request.route == Route::automatic;
    if (!request.batch_obstacle)
      request.batch_obstacle = common_obstacle(programs, block, may_fall_back && is_automatic);
    if (layout_.is_open && is_automatic && !may_fall_back)
      request.batch_obstacle = "the device has no room for a fallback beside it";
  }
  const auto choices = plan_routes(limits_, all_, requests);
  if (!choices) return choices.error();
  layout_.routes = layout_.schema.routes(*choices, rules_);
  layout_.fallbacks.assign(requests.size(), std::nullopt);
  layout_.is_in_table.clear();
  for (const RouteChoice& choice : *choices) layout_.is_in_table.push_back(choice.in_table);
  return {};
}

bool FamilyRoutes::choose_fallbacks(std::span<const BatchObstacles> programs) {
  std::vector<bool> is_needed(requests_.size(), layout_.is_open);
  for (const BatchObstacles& program : programs) {
    const Merging merging = find_merging(layout_, program).first;
    for (std::uint32_t block = 0; block < is_needed.size(); ++block) {
      if (program.reads[block] && layout_.falls_back(block, merging)) is_needed[block] = true;
    }
  }
  std::vector<RouteRequest> requests = requests_;
  for (std::size_t block = 0; block < requests.size(); ++block) {
    RouteRequest& request = requests[block];
    const Route route = layout_.routes[block].route;
    const bool is_forced = route == Route::batch && request.route == Route::batch;
    // Without fallbacks, the planner says why a route that was forced can't serve.
    if (is_forced && is_needed[block] && !layout_.is_open) return false;
    is_needed[block] = is_needed[block] && route == Route::batch && !is_forced;
    request.route = is_needed[block] ? Route::automatic : route;
    request.is_drawn_by_host = true;
    // These would change how the programs that merge bind the block's set.
    if (is_needed[block])
      request.forbidden.insert(request.forbidden.end(),
                               {Route::batch, Route::inline_block, Route::push_descriptor});
  }
  if (std::ranges::count(is_needed, true) == 0) return true;
  Limits limits = limits_;
  if (limits.records_are_uniform) {
    limits.uniform.max_dynamic -= std::min(limits.uniform.max_dynamic, 1U);
    limits.uniform.max_per_stage -= std::min(limits.uniform.max_per_stage, 1U);
  }
  const auto choices = plan_routes(limits, all_, requests);
  if (!choices) return false;
  const std::vector<BlockRoute> routes = layout_.schema.routes(*choices, rules_);
  for (std::size_t block = 0; block < routes.size(); ++block) {
    if (is_needed[block]) layout_.fallbacks[block] = routes[block];
  }
  return true;
}

}  // namespace ferry
