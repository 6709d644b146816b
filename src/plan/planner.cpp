#include <ferry/plan/planner.hpp>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "align.hpp"
#include "message.hpp"

namespace ferry {
namespace {

using Obstacle = std::optional<std::string>;

std::vector<Route> preferences(const RouteRequest& request, const Resource& block) {
  if (request.route != Route::automatic) return {request.route};
  const bool per_draw = request.frequency == Frequency::per_draw;
  if (block.kind == ResourceKind::push_block) {
    return per_draw ? std::vector{Route::batch, Route::push} : std::vector{Route::push};
  }
  if (per_draw) return {Route::batch, Route::push, Route::dynamic, Route::uniform};
  if (request.frequency == Frequency::per_material) return {Route::dynamic, Route::uniform};
  return {Route::uniform};
}

std::string_view merit(Route route) {
  switch (route) {
    case Route::batch:
      return "it changes with every draw, and an array of records lets the draws merge";
    case Route::push:
      return "it fits in push constants, which need no memory and no descriptor";
    case Route::dynamic:
      return "a dynamic offset changes it without another descriptor set";
    default:
      return "a plain descriptor serves all the draws that share a value";
  }
}

/// The budgets that a family's blocks share, and what is left of them.
class Planner {
 public:
  Planner(const Limits& limits, const Interface& all) : limits_(limits), all_(all) {}

  Result<RouteChoice> choose(const RouteRequest& request) {
    const Resource& block = *all_.find(request.slot);
    const bool forced = request.route != Route::automatic;
    std::string declined;
    for (const Route route : preferences(request, block)) {
      const Obstacle why_not = obstacle(route, request, block);
      if (!why_not) {
        take(route, block);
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

 private:
  [[nodiscard]] Obstacle obstacle(Route route, const RouteRequest& request,
                                  const Resource& block) const {
    if (route == Route::batch) {
      return request.batch_obstacle ? request.batch_obstacle : record_obstacle(block);
    }
    if (route == Route::push) {
      const bool needs_rewriting = block.kind != ResourceKind::push_block;
      return needs_rewriting && request.push_obstacle ? request.push_obstacle
                                                      : push_range_obstacle(block);
    }
    if (block.kind == ResourceKind::push_block) return "the shader declares it as push constants";
    const bool storage = block.kind == ResourceKind::storage_block;
    const BufferLimits& buffers = storage ? limits_.storage : limits_.uniform;
    const std::string_view kind = storage ? "storage" : "uniform";
    if (block.block->size() > buffers.max_range) {
      return text("its ", block.block->size(), " bytes exceed the device's ", kind,
                  " buffer range of ", buffers.max_range);
    }
    if (route == Route::dynamic &&
        (storage ? dynamic_storage_ : dynamic_uniform_) >= buffers.max_dynamic) {
      return text("all ", buffers.max_dynamic, " of the device's dynamic ", kind,
                  " buffers are taken");
    }
    return std::nullopt;
  }

  [[nodiscard]] Obstacle push_range_obstacle(const Resource& block) const {
    const Resource* owner = pushed_ != nullptr ? pushed_ : all_.find(push_slot);
    if (owner != nullptr && owner != &block) {
      return text("the push constants belong to ", to_string(*owner));
    }
    if (align_up(block.block->size(), 4) > limits_.max_push_bytes) {
      return text("its ", block.block->size(), " bytes exceed the device's ",
                  limits_.max_push_bytes, " bytes of push constants");
    }
    return std::nullopt;
  }

  // However many blocks a record holds, it takes one storage buffer in each stage that has one.
  [[nodiscard]] Obstacle record_obstacle(const Resource& block) const {
    if (record_bytes_ + align_up<std::uint64_t>(block.block->size(), 32) >
        limits_.storage.max_range) {
      return text("one record would exceed the device's storage buffer range of ",
                  limits_.storage.max_range);
    }
    for (const Stage stage : {Stage::vertex, Stage::fragment}) {
      if ((block.declared_in & mask_of(stage)) == 0) continue;
      if (storage_buffers_in(stage) >= limits_.storage.max_per_stage) {
        return text("all ", limits_.storage.max_per_stage, " of the ", to_string(stage),
                    " stage's storage buffers are taken");
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] std::uint64_t storage_buffers_in(Stage stage) const {
    std::uint64_t count = 0;
    for (const Resource& resource : all_.resources) {
      const bool in_stage = (resource.declared_in & mask_of(stage)) != 0;
      if (in_stage && resource.kind == ResourceKind::storage_block) count += resource.count;
    }
    return count;
  }

  void take(Route route, const Resource& block) {
    if (route == Route::push) pushed_ = &block;
    if (route == Route::batch) record_bytes_ += align_up(block.block->size(), 32);
    if (route == Route::dynamic) {
      ++(block.kind == ResourceKind::storage_block ? dynamic_storage_ : dynamic_uniform_);
    }
  }

  const Limits& limits_;
  const Interface& all_;
  const Resource* pushed_ = nullptr;
  std::uint64_t record_bytes_ = 0;
  std::uint32_t dynamic_uniform_ = 0;
  std::uint32_t dynamic_storage_ = 0;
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

  Planner planner(limits, all);
  std::vector<RouteChoice> choices(requests.size());
  for (const std::size_t i : order) {
    auto choice = planner.choose(requests[i]);
    if (!choice) return choice.error();
    choices[i] = *std::move(choice);
  }
  return choices;
}

}  // namespace ferry
