#pragma once

#include <ferry/error.hpp>
#include <ferry/plan/planner.hpp>

#include <span>

#include "vulkan/binding/set_shape.hpp"
#include "vulkan/device/device.hpp"

namespace ferry::vk {

VkShaderStageFlags stage_flags(StageMask stages);
inline VkShaderStageFlagBits stage_flag(Stage stage) {
  return static_cast<VkShaderStageFlagBits>(stage_flags(mask_of(stage)));
}

/// What is left of `limits` for ferry's blocks once the host's own set is in the pipeline layout.
Limits beside(const SetShape& hosts, Limits limits);

/// Fails with limit_exceeded if one stage, or the whole layout, has more descriptors of some kind
/// than the device allows. Drivers need not check this.
Result<void> check_descriptor_limits(std::span<const SetShape> sets, const Device& device);

}  // namespace ferry::vk
