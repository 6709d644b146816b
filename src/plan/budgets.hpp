#pragma once

#include <ferry/plan/planner.hpp>

#include <utility>

namespace ferry {

/// The device's budgets that a family's blocks share, and what the routes taken so far have left.
class Budgets {
 public:
  using Obstacle = std::optional<std::string>;

  Budgets(const Limits& limits, const Interface& all, std::span<const RouteRequest> requests)
      : limits_(limits), all_(all), requests_(requests) {}

  /// Why the device has no room for `block` on `route`; nothing if it has.
  [[nodiscard]] Obstacle obstacle(Route route, const Resource& block) const;
  /// The same for a material table with `block` in it.
  [[nodiscard]] Obstacle table_obstacle(const Resource& block) const;
  void take(Route route, const Resource& block) { taken_.emplace_back(&block, route); }

  /// Whether the host binds it itself.
  [[nodiscard]] bool is_hosts(const Resource& resource) const;

 private:
  [[nodiscard]] Obstacle buffer_obstacle(const Resource& block) const;
  [[nodiscard]] bool has_uniform_records() const;
  [[nodiscard]] Obstacle uniform_count_obstacle(const Resource& block) const;
  [[nodiscard]] Obstacle dynamic_obstacle(const Resource& block) const;
  [[nodiscard]] Obstacle inline_obstacle(const Resource& block) const;
  [[nodiscard]] Obstacle push_descriptor_obstacle(const Resource& block) const;
  [[nodiscard]] Obstacle push_range_obstacle(const Resource& block) const;
  [[nodiscard]] Obstacle record_obstacle(const Resource& block) const;
  [[nodiscard]] Obstacle pushed_set_obstacle(const Resource& block) const;

  /// The sum of `weight(block)` over the blocks that took `route`.
  template <class Weight>
  std::uint64_t sum(Route route, Weight weight) const {
    std::uint64_t total = 0;
    for (const auto& [block, its_route] : taken_) {
      if (its_route == route) total += weight(*block);
    }
    return total;
  }
  [[nodiscard]] bool has_batched(Frequency frequency) const;
  [[nodiscard]] std::uint64_t storage_buffers_in(Stage stage) const;
  [[nodiscard]] std::uint64_t descriptors_in(std::uint32_t set) const;
  [[nodiscard]] const Resource* first_on(Route route) const;

  const Limits& limits_;
  const Interface& all_;
  std::span<const RouteRequest> requests_;
  std::vector<std::pair<const Resource*, Route>> taken_;
};

}  // namespace ferry
