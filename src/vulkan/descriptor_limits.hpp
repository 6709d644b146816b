#pragma once

#include <ferry/error.hpp>

#include <span>

#include "vulkan/pipeline_layout.hpp"

namespace ferry::vk {

VkShaderStageFlags stage_flags(StageMask stages);

/// Fails with limit_exceeded if one stage, or the whole layout, has more descriptors of some kind
/// than the device allows. Drivers need not check this.
Result<void> check_descriptor_limits(std::span<const SetShape> sets,
                                     const VkPhysicalDeviceLimits& limits);

}  // namespace ferry::vk
