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

/// Has `record` end at `end` or after, so that the fields of the next are aligned too.
void end_at(const Interface& all, std::uint64_t end, RecordLayout& record) {
  std::uint32_t alignment = 16;
  for (const RecordLayout::Field& field : record.fields)
    alignment = std::max(alignment, storage_alignment(*all.find(field.block)->block));
  record.stride = round_up(end, alignment);
}

}  // namespace

RecordLayout lay_out_record(const Interface& all, std::span<const Slot> blocks) {
  RecordLayout record{.slot = push_slot};
  for (const Slot slot : blocks) {
    if (!ends_in_runtime_array(*all.find(slot)->block)) record.slot = std::min(record.slot, slot);
  }
  if (record.slot == push_slot) record.slot = free_slot(all);
  add_fields(all, blocks, record);
  return record;
}

void add_fields(const Interface& all, std::span<const Slot> blocks, RecordLayout& record) {
  if (blocks.empty()) return;
  std::uint64_t end = record.stride;
  for (const Slot slot : blocks) {
    const ShaderType& block = *all.find(slot)->block;
    const std::uint32_t alignment = storage_alignment(block);
    RecordLayout::Field field{slot, round_up(end, alignment)};
    end = std::uint64_t{field.offset} + std::max(block.size(), 1U);
    if (ends_in_runtime_array(block)) {
      field.span = round_up(std::uint64_t{field.offset} + block.members.back().offset, alignment);
      end = std::uint64_t{*field.span} + sizeof(ArraySpan);
    }
    record.fields.push_back(field);
  }
  end_at(all, end, record);
}

void add_instance_start(const Interface& all, RecordLayout& record) {
  record.instances = record.stride;
  end_at(all, std::uint64_t{record.stride} + sizeof(InstanceStart), record);
}

void add_texture_array(const Interface& all, TextureArray array, MaterialTableLayout& table) {
  array.elements_offset = table.rows.stride;
  end_at(all, table.rows.stride + 4 * std::uint64_t{array.textures.size()}, table.rows);
  table.array = std::move(array);
}

}  // namespace ferry
