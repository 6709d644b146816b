// Gathers what the planner must know of a family's shaders, its host and its driver.
#pragma once

#include <ferry/plan/route_rules.hpp>
#include <ferry/shader/rewrite.hpp>

#include "plan/schema.hpp"
#include "vulkan/family_source.hpp"
#include "vulkan/pipeline_layout.hpp"

namespace ferry::vk {

struct FamilyPlan {
  /// For each of the schema's blocks.
  std::vector<BlockRoute> routes;
  Rewrite moves;
  /// The most descriptors that the material table's array may have.
  std::uint32_t array_length = 0;
};

Result<FamilyPlan> plan_family(const std::shared_ptr<const Device>& device, const RouteRules& rules,
                               const Schema& schema, std::span<const ProgramSource> programs,
                               const HostPart& host);

}  // namespace ferry::vk
