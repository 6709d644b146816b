#pragma once

#include <ferry/plan/route.hpp>

#include <cstdint>
#include <memory>

#include "bench/reloads.hpp"
#include "bench/vulkan/rig.hpp"
#include "bench/vulkan/row.hpp"

namespace ferry::tool::bench {

/// A ferry::vk::Material for each of the workload's, with its block on `route`, in a context of its
/// own. The objects' route is the planner's choice.
std::unique_ptr<Row> make_ferry_materials(const Rig& rig, Route route);

/// Loads the workload's materials, submits a frame that draws them, and drops them without waiting
/// for it, `loads` times (more than settling_loads) in one context.
/// Throws if the last load's picture is not the first's.
Reloads reload_materials(const Rig& rig, std::uint32_t loads);

}  // namespace ferry::tool::bench
