#pragma once

#include "vulkan/family_plan.hpp"

namespace ferry::vk {

/// Lays out the material table for the blocks at `tabled`, beside the plan's records, and moves
/// their sets' textures into an array where it can. The blocks' reasons then say which it was.
void plan_material_table(const std::shared_ptr<const Device>& device, const Schema& schema,
                         std::span<const ProgramSource> programs, const HostPart& host,
                         std::span<const Slot> tabled, FamilyPlan& plan);

}  // namespace ferry::vk
