#include <ferry/shader/record_layout.hpp>

#include <algorithm>

#include "shader/members.hpp"

namespace ferry {
namespace {

/// Saturates, so that a record too large for any device stays too large.
std::uint32_t round_up(std::uint64_t bytes, std::uint32_t alignment) {
  const std::uint64_t raised = std::min<std::uint64_t>(bytes + alignment - 1, UINT32_MAX);
  return static_cast<std::uint32_t>(raised / alignment * alignment);
}

/// A set of its own is best: binding the records then disturbs nothing else.
Slot free_slot(const Interface& all) {
  constexpr std::uint32_t sets_on_every_device = 4;
  for (std::uint32_t set = 0; set < sets_on_every_device; ++set) {
    const auto in_set = [&](const Resource& resource) { return resource.slot.set == set; };
    if (std::none_of(all.resources.begin(), all.resources.end(), in_set)) return {set, 0};
  }
  Slot slot;
  while (all.find(slot)) ++slot.binding;
  return slot;
}

}  // namespace

RecordLayout lay_out_record(const Interface& all, std::span<const Slot> blocks) {
  RecordLayout record{.slot = *std::min_element(blocks.begin(), blocks.end())};
  if (record.slot == push_slot) record.slot = free_slot(all);
  std::uint64_t end = 0;
  std::uint32_t widest = 0;
  for (const Slot slot : blocks) {
    const ShaderType& block = *all.find(slot)->block;
    const std::uint32_t alignment = storage_alignment(block);
    record.fields.push_back({slot, round_up(end, alignment)});
    end = std::uint64_t{record.fields.back().offset} + std::max(block.size(), 1U);
    widest = std::max(widest, alignment);
  }
  record.stride = round_up(end, widest);
  return record;
}

void add_texture_array(const Interface& all, TextureArray array, MaterialTableLayout& table) {
  std::uint32_t alignment = 16;
  for (const RecordLayout::Field& field : table.rows.fields)
    alignment = std::max(alignment, storage_alignment(*all.find(field.block)->block));

  array.elements_offset = table.rows.stride;
  table.rows.stride =
      round_up(table.rows.stride + 4 * std::uint64_t{array.textures.size()}, alignment);
  table.array = std::move(array);
}

}  // namespace ferry
