#include "plan/budgets.hpp"

#include <algorithm>
#include <bit>

#include "align.hpp"
#include "message.hpp"

namespace ferry {
namespace {

using Obstacle = Budgets::Obstacle;

/// A material table's rows, and the links to them.
constexpr std::uint32_t table_buffers = 2;

bool is_in(const Resource& resource, Stage stage) {
  return (resource.declared_in & mask_of(stage)) != 0;
}

std::uint64_t word_size(const Resource& block) {
  return align_up<std::uint64_t>(block.block->size(), 4);
}

std::uint64_t inline_size(const Resource& block) {
  return align_up<std::uint64_t>(block.block->size(), InlineLimits::granularity);
}

/// Names the first stage of `block` that already has `limit` of `what`, as `count(stage)` says.
template <class Count>
Obstacle full_stage(const Resource& block, std::uint32_t limit, std::string_view what,
                    Count count) {
  for (StageMask rest = block.declared_in; rest != 0; rest &= rest - 1) {
    const auto stage = static_cast<Stage>(std::countr_zero(rest));
    if (count(stage) >= limit) {
      return text("all ", limit, " of the ", to_string(stage), " stage's ", what, " are taken");
    }
  }
  return std::nullopt;
}

}  // namespace

Obstacle Budgets::obstacle(Route route, const Resource& block) const {
  if (route == Route::batch) return record_obstacle(block);
  if (route == Route::push) return push_range_obstacle(block);
  if (block.kind == ResourceKind::push_block) return "the shader declares it as push constants";
  if (route == Route::inline_block) return inline_obstacle(block);
  if (Obstacle reason = buffer_obstacle(block)) return reason;
  if (route == Route::dynamic) return dynamic_obstacle(block);
  return route == Route::push_descriptor ? push_descriptor_obstacle(block) : std::nullopt;
}

bool Budgets::is_hosts(const Resource& resource) const {
  return std::ranges::count(requests_, resource.slot, &RouteRequest::slot) == 0;
}

const Resource* Budgets::first_on(Route route) const {
  const auto found = std::ranges::find(taken_, route, &std::pair<const Resource*, Route>::second);
  return found == taken_.end() ? nullptr : found->first;
}

Obstacle Budgets::buffer_obstacle(const Resource& block) const {
  const bool storage = block.kind == ResourceKind::storage_block;
  const BufferLimits& buffers = storage ? limits_.storage : limits_.uniform;
  if (block.block->size() > buffers.max_range) {
    return text("its ", block.block->size(), " bytes exceed the device's ",
                storage ? "storage" : "uniform", " buffer range of ", buffers.max_range);
  }
  // A storage block is a storage buffer on every route, so the choice can't help it.
  return storage ? std::nullopt : uniform_count_obstacle(block);
}

bool Budgets::has_uniform_records() const {
  return limits_.records_are_uniform && first_on(Route::batch) != nullptr;
}

Obstacle Budgets::uniform_count_obstacle(const Resource& block) const {
  return full_stage(block, limits_.uniform.max_per_stage, "uniform buffers", [&](Stage stage) {
    const auto counts = [&](const Resource& other) {
      return other.kind == ResourceKind::uniform_block && is_in(other, stage) ? other.count : 0;
    };
    std::uint64_t count = sum(Route::uniform, counts) + sum(Route::dynamic, counts) +
                          sum(Route::push_descriptor, counts) + (has_uniform_records() ? 1 : 0);
    for (const Resource& other : all_.resources) count += is_hosts(other) ? counts(other) : 0;
    return count;
  });
}

Obstacle Budgets::pushed_set_obstacle(const Resource& block) const {
  const Resource* pushed = first_on(Route::push_descriptor);
  if (pushed == nullptr || pushed->slot.set != block.slot.set) return std::nullopt;
  return text("its set is pushed, for ", to_string(*pushed));
}

Obstacle Budgets::dynamic_obstacle(const Resource& block) const {
  const bool storage = block.kind == ResourceKind::storage_block;
  const std::uint32_t limit = (storage ? limits_.storage : limits_.uniform).max_dynamic;
  const auto same_kind = [&](const Resource& other) { return other.kind == block.kind; };
  if (sum(Route::dynamic, same_kind) + (!storage && has_uniform_records() ? 1 : 0) >= limit) {
    return text("all ", limit, " of the device's dynamic ", storage ? "storage" : "uniform",
                " buffers are taken");
  }
  return pushed_set_obstacle(block);
}

Obstacle Budgets::inline_obstacle(const Resource& block) const {
  const InlineLimits& limits = limits_.inline_blocks;
  constexpr Route route = Route::inline_block;
  if (limits.max_block_bytes == 0) return "the feature inlineUniformBlock is not enabled";
  if (block.kind != ResourceKind::uniform_block) return "it is a storage block";
  if (inline_size(block) > limits.max_block_bytes) {
    return text("its ", inline_size(block), " bytes exceed the device's ", limits.max_block_bytes,
                " for an inline block");
  }
  if (sum(route, [](const Resource&) { return 1U; }) >= limits.max_blocks) {
    return text("all ", limits.max_blocks, " of the device's inline blocks are taken");
  }
  if (const std::uint64_t used = sum(route, inline_size);
      used + inline_size(block) > limits.max_total_bytes) {
    return text("its ", inline_size(block), " bytes, on top of ", used, ", exceed the device's ",
                limits.max_total_bytes, " inline bytes for a pipeline layout");
  }
  if (Obstacle reason = pushed_set_obstacle(block)) return reason;
  return full_stage(block, limits.max_per_stage, "inline blocks", [&](Stage stage) {
    return sum(route, [&](const Resource& other) { return is_in(other, stage); });
  });
}

Obstacle Budgets::push_descriptor_obstacle(const Resource& block) const {
  if (limits_.max_push_descriptors == 0) {
    return "VK_KHR_push_descriptor is not enabled, or the host pushes a set of its own";
  }
  const std::uint32_t set = block.slot.set;
  if (const Resource* pushed = first_on(Route::push_descriptor);
      pushed != nullptr && pushed->slot.set != set) {
    return text("only one set can be pushed, and that is the one of ", to_string(*pushed));
  }
  const auto in_set = [&](const Resource& other) {
    return other.slot.set == set ? other.count : 0;
  };
  if (sum(Route::dynamic, in_set) + sum(Route::inline_block, in_set) != 0) {
    return "its set has a dynamic or an inline block, which a pushed set may not";
  }
  const std::uint64_t descriptors =
      descriptors_in(set) + (has_batched(Frequency::per_material) ? table_buffers : 0);
  if (descriptors > limits_.max_push_descriptors) {
    return text("its set has ", descriptors, " descriptors, and the device can push ",
                limits_.max_push_descriptors);
  }
  return std::nullopt;
}

Obstacle Budgets::push_range_obstacle(const Resource& block) const {
  const Resource* owner = first_on(Route::push);
  if (owner == nullptr) owner = all_.find(push_slot);
  if (owner != nullptr && owner != &block) {
    return text("the push constants belong to ", to_string(*owner));
  }
  if (word_size(block) > limits_.max_push_bytes) {
    return text("its ", block.block->size(), " bytes exceed the device's ", limits_.max_push_bytes,
                " bytes of push constants");
  }
  return std::nullopt;
}

// However many blocks a record holds, it takes one storage buffer in each stage that reads one.
Obstacle Budgets::record_obstacle(const Resource& block) const {
  const auto room = [](const Resource& field) { return align_up(word_size(field), 32); };
  const bool uniform = limits_.records_are_uniform;
  if (const std::uint32_t range = (uniform ? limits_.uniform : limits_.storage).max_range;
      sum(Route::batch, room) + room(block) > range) {
    return text("one record would exceed the device's ", uniform ? "uniform" : "storage",
                " buffer range of ", range);
  }
  if (uniform) {
    if (has_uniform_records()) return std::nullopt;
    const Obstacle reason = uniform_count_obstacle(block);
    return reason ? reason : dynamic_obstacle(block);
  }
  return full_stage(block, limits_.storage.max_per_stage, "storage buffers",
                    [&](Stage stage) { return storage_buffers_in(stage); });
}

Obstacle Budgets::table_obstacle(const Resource& block) const {
  if (limits_.records_are_uniform)
    return "a material table needs storage buffers in the vertex stage";
  if (!has_batched(Frequency::per_draw)) return "no per-draw block is on it, so no draws merge";
  if (const Resource* pushed = first_on(Route::push_descriptor);
      pushed != nullptr &&
      descriptors_in(pushed->slot.set) + table_buffers > limits_.max_push_descriptors)
    return "the pushed set has no room for a material table";
  Resource with_links = block;
  with_links.declared_in |= mask_of(Stage::vertex) | (all_.stages & mesh_stages);
  for (const auto& [other, route] : taken_) {
    if (limits_.every_stage_reads_links && route == Route::batch)
      with_links.declared_in |= other->declared_in;
  }
  return full_stage(with_links, limits_.storage.max_per_stage, "storage buffers",
                    [&](Stage stage) { return storage_buffers_in(stage) + table_buffers; });
}

bool Budgets::has_batched(Frequency frequency) const {
  return sum(Route::batch, [&](const Resource& block) {
           return std::ranges::find(requests_, block.slot, &RouteRequest::slot)->frequency ==
                  frequency;
         }) != 0;
}

std::uint64_t Budgets::storage_buffers_in(Stage stage) const {
  std::uint64_t count = 0;
  for (const Resource& other : all_.resources) {
    if (other.kind == ResourceKind::storage_block && is_in(other, stage)) count += other.count;
  }
  return count;
}

std::uint64_t Budgets::descriptors_in(std::uint32_t set) const {
  std::uint64_t count = 0;
  for (const Resource& other : all_.resources) count += other.slot.set == set ? other.count : 0;
  return count;
}

}  // namespace ferry
