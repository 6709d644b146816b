#include "vulkan/program/material_plan.hpp"

#include <algorithm>

#include "align.hpp"
#include "message.hpp"
#include "vulkan/binding/bindless_array.hpp"

namespace ferry::vk {
namespace {

/// A row is written while the GPU reads its neighbour. In memory that is not coherent, the two may
/// not share an atom.
std::uint32_t row_alignment(const Device& device) {
  constexpr VkMemoryPropertyFlags visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
  const bool needs_flushes = std::ranges::any_of(
      std::span(device.memory.memoryTypes, device.memory.memoryTypeCount), [](VkMemoryType type) {
        return (type.propertyFlags & (visible | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)) == visible;
      });
  return needs_flushes ? static_cast<std::uint32_t>(device.vk_limits.nonCoherentAtomSize) : 1;
}

/// The descriptors that count against the device's limits beside those of the array.
std::uint64_t other_descriptors(const Device& device, const Interface& all, const HostPart& host) {
  std::uint64_t taken = device.vk_limits.maxColorAttachments + 3;  // and records, links and rows
  for (const Resource& resource : all.resources) taken += resource.count;
  for (const auto& [number, layout] : host.sets) taken += layout->shape().descriptor_count;
  return taken;
}

/// A combined descriptor needs both halves, and a draw is sure of only those that it reads.
bool reads_one_half(const ProgramSource& program, const Interface& all,
                    std::span<const Slot> textures) {
  bool has_sampler = false;
  bool reads_image = false;
  bool reads_sampler = false;
  for (const Slot slot : textures) {
    const ResourceKind kind = all.find(slot)->kind;
    has_sampler |= kind != ResourceKind::sampled_image;
    reads_sampler |= program.reads(slot) && kind != ResourceKind::sampled_image;
    reads_image |= program.reads(slot) && kind != ResourceKind::sampler;
  }
  return has_sampler && reads_image != reads_sampler;
}

std::optional<std::string> array_obstacle(const Device& device, const Schema& schema,
                                          std::span<const ProgramSource> programs,
                                          std::span<const Slot> textures) {
  if (!device.enabled.descriptor_indexing) return "descriptor indexing is not enabled";
  if (device.faults.mistranslates_bindless) return "this driver may get a bindless array wrong";
  for (const Slot slot : textures) {
    const Resource& resource = *schema.all().find(slot);
    if (resource.block) return text("its set also has ", to_string(resource));
    for (const ProgramSource& program : programs) {
      if (program.declared.find(slot) == nullptr) continue;
      if (program.drawn_by == DrawnBy::host && program.reads(slot))
        return text("the host draws a program that reads ", to_string(resource));
      if (const auto reason =
              bindless_obstacle(program.stages, slot, device.limits.varying_locations))
        return text("of ", to_string(resource), ", ", *reason);
    }
  }
  for (const ProgramSource& program : programs) {
    if (reads_one_half(program, schema.all(), textures))
      return "a program reads the set's textures and none of its samplers, or the reverse";
  }
  return std::nullopt;
}

}  // namespace

void plan_material_table(const std::shared_ptr<const Device>& device, const Schema& schema,
                         std::span<const ProgramSource> programs, const HostPart& host,
                         std::span<const Slot> tabled, FamilyPlan& plan) {
  // All three buffers are in the records' set, so that a material's own set never names the table.
  const Slot records = plan.moves.record->slot;
  Slot free = records;
  const auto next_free = [&] {
    do {
      ++free.binding;
    } while (schema.all().find(free) != nullptr);
    return free;
  };
  MaterialTableLayout& table = plan.moves.materials.emplace(
      MaterialTableLayout{next_free(), lay_out_record(schema.all(), tabled)});
  table.rows.slot = next_free();
  table.rows.stride = align_up(table.rows.stride, row_alignment(*device));

  // Of the lowest set that has both a tabled block and a texture that is read.
  const auto is_beside = [&](const Resource& resource) {
    return !resource.block && resource.used_in != 0 &&
           std::ranges::count(tabled, resource.slot.set, &Slot::set) != 0;
  };
  const auto first = std::ranges::find_if(schema.resources(), is_beside);
  if (first == schema.resources().end()) return;
  const std::uint32_t set = first->slot.set;
  std::vector<Slot> textures;
  for (const Resource& resource : schema.resources()) {
    if (resource.slot.set == set && std::ranges::count(tabled, resource.slot) == 0)
      textures.push_back(resource.slot);
  }

  auto obstacle = array_obstacle(*device, schema, programs, textures);
  if (!obstacle && records.set == set) obstacle = "its set also has the records";
  if (!obstacle) {
    constexpr std::size_t fewest_rows = 256;
    const TextureArray array{textures.front(), textures};
    const auto length = find_bindless_length(
        device, schema.all(), array, static_cast<std::uint32_t>(fewest_rows * textures.size()),
        other_descriptors(*device, schema.all(), host));
    if (length) {
      table.array = array;
      plan.array_length = *length;
    } else {
      obstacle = length.error().message;
    }
  }
  for (BlockRoute& route : plan.routes) {
    if (route.slot.set != set || std::ranges::count(tabled, route.slot) == 0) continue;
    route.reason += obstacle
                        ? text("; draws merge only while their textures are the same: ", *obstacle)
                        : "; its textures are in a bindless array";
  }
}

}  // namespace ferry::vk
