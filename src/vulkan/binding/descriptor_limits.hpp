#pragma once

#include <ferry/error.hpp>
#include <ferry/plan/planner.hpp>

#include <span>

#include "vulkan/binding/set_shape.hpp"

namespace ferry::vk {

/// Of the graphics and compute stages; ray tracing stages have none.
VkShaderStageFlags stage_flags(StageMask stages);

/// What is left of `limits` for ferry's blocks once the host's own set is in the pipeline layout.
Limits beside(const SetShape& hosts, Limits limits);

/// Fails with limit_exceeded if one stage, or the whole layout, has more descriptors of some kind
/// than the device allows. Drivers need not check this.
Result<void> check_descriptor_limits(std::span<const SetShape> sets,
                                     const VkPhysicalDeviceLimits& limits);

}  // namespace ferry::vk
