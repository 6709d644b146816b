// Gathers what the planner must know of a family's shaders, its host and its driver.
#pragma once

#include <ferry/plan/route_rules.hpp>

#include "vulkan/program/material_plan.hpp"

namespace ferry::vk {

Result<FamilyPlan> plan_family(const std::shared_ptr<const Device>& device, const RouteRules& rules,
                               const Schema& schema, std::span<const ProgramSource> programs,
                               const HostPart& host);

}  // namespace ferry::vk
