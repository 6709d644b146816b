#include "vulkan/program/family_plan.hpp"

#include <algorithm>

#include "message.hpp"
#include "shader/members.hpp"
#include "vulkan/binding/descriptor_limits.hpp"
#include "vulkan/program/material_plan.hpp"

namespace ferry::vk {
namespace {

using Obstacle = std::optional<std::string>;

Obstacle batch_obstacle(const ProgramSource& program, Slot slot, const Device& device) {
  if (program.drawn_by == DrawnBy::host && program.reads(slot)) {
    return "the host draws a program that reads it, and so owns the instances";
  }
  const Resource& block = *program.declared.find(slot);
  if (block.kind == ResourceKind::uniform_block && block.used_in != 0) {
    if (!device.enabled.storage_8_bit && any_part(*block.block, has_width<8>))
      return "it has 8-bit members, and storageBuffer8BitAccess is not enabled";
    if (!device.enabled.storage_16_bit && any_part(*block.block, has_width<16>))
      return "it has 16-bit members, and storageBuffer16BitAccess is not enabled";
  }
  const auto differentiates = [&](const Shader& shader) { return feeds_derivative(shader, slot); };
  if (device.faults.helpers_skip_storage_reads &&
      std::ranges::any_of(program.stages, differentiates)) {
    return "the fragment stage may take a derivative or a mip level from it, which this driver "
           "gets wrong for storage buffers";
  }
  return ferry::batch_obstacle(program.stages, slot, device.limits.varying_locations);
}

/// A route serves a block only if it does in every program that declares the block.
void add_obstacles(RouteRequest& request, std::span<const ProgramSource> programs,
                   const Device& device) {
  for (const ProgramSource& program : programs) {
    if (program.declared.find(request.slot) == nullptr) continue;
    request.is_drawn_by_host |= program.drawn_by == DrawnBy::host;
    if (!request.push_obstacle) request.push_obstacle = push_obstacle(program.stages, request.slot);
    if (!request.batch_obstacle)
      request.batch_obstacle = batch_obstacle(program, request.slot, device);
  }
}

/// The record of a lone push block needs a slot, which it must not find in a set of the host's.
RecordLayout lay_out_beside(const HostPart& host, Interface all, std::span<const Slot> blocks) {
  for (const auto& [set, layout] : host.sets) {
    if (all.find({set, 0}) == nullptr) {
      all.resources.insert(
          std::ranges::upper_bound(all.resources, Slot{set, 0}, {}, &Resource::slot),
          {.slot = {set, 0}});
    }
  }
  return lay_out_record(all, blocks);
}

}  // namespace

Result<FamilyPlan> plan_family(const std::shared_ptr<const Device>& device, const RouteRules& rules,
                               const Schema& schema, std::span<const ProgramSource> programs,
                               const HostPart& host) {
  std::vector<RouteRequest> requests;
  for (const Schema::Block& block : schema.blocks()) {
    const Resource& resource = schema.resource_of(block);
    if (host.owns(resource.slot)) {
      return fail(ErrorCode::invalid_argument, to_string(resource),
                  " is declared to ferry, but FamilyOptions keeps it for the host");
    }
    RouteRequest request = schema.request(block, rules);
    if (!host.push_ranges.empty()) request.push_obstacle = "the host keeps the push constants";
    if (resource.slot == push_slot &&
        host.owns(lay_out_beside(host, schema.all(), {&push_slot, 1}).slot)) {
      request.batch_obstacle = "the host's sets leave no place for the records";
    }
    add_obstacles(request, programs, *device);
    requests.push_back(std::move(request));
  }

  Limits limits = device->limits;
  for (const auto& [set, layout] : host.sets) limits = beside(layout->shape(), limits);
  Interface ours = schema.all();
  std::erase_if(ours.resources, [&](const Resource& each) { return host.owns(each.slot); });
  const auto choices = plan_routes(limits, ours, requests);
  if (!choices) return choices.error();

  FamilyPlan plan{schema.routes(*choices, rules), {.varying_locations = limits.varying_locations}};
  std::vector<Slot> batched;
  std::vector<Slot> tabled;
  for (std::size_t i = 0; i < plan.routes.size(); ++i) {
    const auto& [name, slot, route, reason] = plan.routes[i];
    if (route == Route::batch) ((*choices)[i].in_table ? tabled : batched).push_back(slot);
    if (route == Route::push && slot != push_slot) plan.moves.push = slot;
  }
  if (!batched.empty()) plan.moves.record = lay_out_beside(host, schema.all(), batched);
  if (!tabled.empty()) plan_material_table(device, schema, programs, host, tabled, plan);
  // A lost device refuses a bindless array too, and doing without one would hide the loss.
  if (auto alive = device->loss->check(); !alive) return alive.error();
  return plan;
}

}  // namespace ferry::vk
