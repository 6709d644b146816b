#pragma once

#include <ferry/shader/rewrite.hpp>

#include "plan/schema.hpp"
#include "vulkan/binding/pipeline_layout.hpp"
#include "vulkan/program/family_source.hpp"

namespace ferry::vk {

struct FamilyPlan {
  /// For each of the schema's blocks.
  std::vector<BlockRoute> routes;
  Rewrite moves;
  /// The most descriptors that the material table's array may have.
  std::uint32_t array_length = 0;
};

/// Lays out the material table for the blocks at `tabled`, beside the plan's records, and moves
/// their sets' textures into an array where it can. The blocks' reasons then say which it was.
void plan_material_table(const std::shared_ptr<const Device>& device, const Schema& schema,
                         std::span<const ProgramSource> programs, const HostPart& host,
                         std::span<const Slot> tabled, FamilyPlan& plan);

}  // namespace ferry::vk
