#include "webgpu/program/webgpu_layout.hpp"

#include <ferry/layout/packing_rules.hpp>

#include "align.hpp"
#include "message.hpp"

namespace ferry::webgpu {
namespace {

using Entry = WGPUBindGroupLayoutEntry;
using Visibility = decltype(WGPUBindGroupLayoutEntry::visibility);

Visibility visibility_of(StageMask stages) {
  const auto in = [&](Stage stage, Visibility bit) {
    return (stages & mask_of(stage)) != 0 ? bit : 0;
  };
  return in(Stage::vertex, WGPUShaderStage_Vertex) | in(Stage::fragment, WGPUShaderStage_Fragment) |
         in(Stage::compute, WGPUShaderStage_Compute);
}

/// WebGPU can bind no runtime array without an element, nor a struct without its padding.
std::uint32_t least_binding_size(const Schema& schema, const Schema::Block& block) {
  if (!block.copy.has_runtime_array()) return block.copy.padded_size();
  const ShaderMember& array = schema.resource_of(block).block->members.back();
  const std::uint32_t alignment = footprint(*block.type, Packing::wgsl_storage).alignment;
  return align_up(array.offset + array.type.stride, std::max(alignment, 4U));
}

Entry array_entry(std::uint32_t least_size) {
  return {.buffer = {.type = WGPUBufferBindingType_ReadOnlyStorage, .minBindingSize = least_size}};
}

Entry records_entry(const WebGpuLayout& family) {
  const std::uint32_t stride = family.record->stride;
  // Where programs differ in their records, no one least size suits them all.
  if (family.window_records == 0) return array_entry(family.has_long_records ? 0 : stride);
  return {.buffer = {.type = WGPUBufferBindingType_Uniform,
                     .hasDynamicOffset = true,
                     .minBindingSize = std::uint64_t{stride} * family.window_records}};
}

Entry block_entry(const WebGpuLayout& family, std::uint32_t block) {
  const bool stored = family.schema.blocks()[block].copy.has_runtime_array();
  return {
      .buffer = {
          .type = stored ? WGPUBufferBindingType_ReadOnlyStorage : WGPUBufferBindingType_Uniform,
          .hasDynamicOffset =
              family.fallbacks[block].value_or(family.routes[block]).route == Route::dynamic,
          .minBindingSize = least_binding_size(family.schema, family.schema.blocks()[block])}};
}

Entry host_entry(const WebGpuLayout& family, const ProgramSource& program, std::uint32_t index) {
  Entry entry = family.source.declared[index].resource->layout;
  const Resource& resource = family.schema.resources()[index];
  if (resource.kind == ResourceKind::storage_block && !family.binds_writable(program, index))
    entry.buffer.type = WGPUBufferBindingType_ReadOnlyStorage;
  if (resource.block) entry.buffer.minBindingSize = least_size_of(*resource.block);
  return entry;
}

Result<void> check_counts(const WebGpuLayout& family, const ProgramSource& program, Stage stage) {
  const Device& device = family.device();
  const WGPULimits& limits = device.created;
  const StorageLimits& graphics = stage == Stage::vertex ? device.vertex : device.fragment;
  const StorageLimits& storage = stage == Stage::compute ? device.compute : graphics;
  for (const auto& [kind, limit] :
       {std::pair(ResourceKind::storage_block, storage.buffers),
        std::pair(ResourceKind::sampler, limits.maxSamplersPerShaderStage),
        std::pair(ResourceKind::sampled_image, limits.maxSampledTexturesPerShaderStage),
        std::pair(ResourceKind::storage_image, storage.textures)}) {
    std::uint32_t count = 0;
    for (std::size_t i = 0; i < program.uses.size(); ++i) {
      const Resource& resource = family.schema.resources()[i];
      if (resource.kind != kind || (program.uses[i] & mask_of(stage)) == 0 || ++count <= limit)
        continue;
      return fail(ErrorCode::limit_exceeded, to_string(resource), " is past the device's ", limit,
                  " of its kind in the ", to_string(stage), " stage");
    }
  }
  return {};
}

}  // namespace

Result<std::vector<std::vector<Entry>>> entries_of(const WebGpuLayout& family,
                                                   const ProgramSource& program, Merging merging) {
  for (const auto& entry_point : program.entry_points) {
    if (auto fits = check_counts(family, program, entry_point.stage); !fits) return fits.error();
  }
  std::vector<std::vector<Entry>> groups;
  const auto add = [&](Entry entry, Slot slot, StageMask stages) {
    entry.binding = slot.binding;
    entry.visibility = visibility_of(stages);
    groups.resize(std::max<std::size_t>(groups.size(), slot.set + 1));
    std::vector<Entry>& group = groups[slot.set];
    group.insert(std::ranges::upper_bound(group, slot.binding, {}, &Entry::binding), entry);
  };
  StageMask record_readers = 0;
  StageMask row_readers = 0;
  for (std::uint32_t index = 0; index < program.uses.size(); ++index) {
    const StageMask stages = program.uses[index];
    const auto block = family.schema.block_of(index);
    const bool batched =
        block && family.routes[*block].route == Route::batch && !family.falls_back(*block, merging);
    if (batched) (family.is_in_table[*block] ? row_readers : record_readers) |= stages;
    if (stages == 0 || (block && family.routes[*block].route == Route::push) ||
        (batched && !family.is_pooled(*block) && !(family.is_open && family.fallbacks[*block])))
      continue;
    add(block ? block_entry(family, *block) : host_entry(family, program, index),
        family.schema.resources()[index].slot, stages);
  }
  if ((record_readers | row_readers) == 0) return groups;
  // A compute program never reads these three.
  record_readers = (record_readers | program.instance_readers) & ~mask_of(Stage::compute);
  row_readers &= ~mask_of(Stage::compute);
  if (record_readers != 0) add(records_entry(family), family.record->slot, record_readers);
  if (const auto& table = family.material_layout) {
    add(array_entry(sizeof(DrawLink)), table->links, record_readers | row_readers);
    if (row_readers != 0) add(array_entry(table->rows.stride), table->rows.slot, row_readers);
  }
  return groups;
}

}  // namespace ferry::webgpu
