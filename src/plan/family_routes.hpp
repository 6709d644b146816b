// Chooses routes for programs that share a pipeline layout, but can't all take the batch route.
#pragma once

#include "plan/program_layout.hpp"

#include <functional>

namespace ferry {

/// What keeps one program from the batch route.
struct BatchObstacles {
  /// These two are for each of the schema's blocks.
  std::vector<bool> reads = {};
  std::vector<std::optional<std::string>> blocks = {};
  /// Why it can't take its textures from the material table's array.
  std::optional<std::string> textures = {};
};

/// The routes of one program.
struct ProgramRoutes {
  /// Fails with route_unavailable if the program needs a fallback that the layout does not have.
  static Result<ProgramRoutes> make(const ProgramLayout& layout, const BatchObstacles& program);

  Merging merging = Merging::all;
  std::vector<BlockRoute> routes = {};
};

/// How much of the layout's batch route `program` can take, and why no more.
std::pair<Merging, std::string> find_merging(const ProgramLayout& layout,
                                             const BatchObstacles& program);

/// Fills in a layout's routes. A block takes the batch route if any program that reads it can, and
/// has a fallback for the others and for those that may come later.
class FamilyRoutes {
 public:
  /// `requests` has one for each block, without its batch obstacle.
  FamilyRoutes(ProgramLayout& layout, const Limits& limits, const Interface& all,
               const RouteRules& rules, std::vector<RouteRequest> requests)
      : layout_(layout),
        limits_(limits),
        all_(all),
        rules_(rules),
        requests_(std::move(requests)) {}

  /// Calls `with_routes(may_fall_back)` once the routes are known, which may give the programs
  /// obstacles for their textures, and then finds the fallbacks. If the device has no room for
  /// those, it starts again with routes that serve all programs alike.
  Result<void> plan(std::span<const BatchObstacles> programs,
                    const std::function<void(bool may_fall_back)>& with_routes);

 private:
  Result<void> choose_routes(std::span<const BatchObstacles> programs, bool may_fall_back);
  bool choose_fallbacks(std::span<const BatchObstacles> programs);

  ProgramLayout& layout_;
  const Limits& limits_;
  const Interface& all_;
  const RouteRules& rules_;
  std::vector<RouteRequest> requests_;
};

}  // namespace ferry
