// The part of SpirvLayout that finds slots for the records, the material table and its textures.
#include "align.hpp"
#include "message.hpp"
#include "plan/spirv_layout.hpp"

namespace ferry {
namespace {

bool can_be_in_array(const Resource& resource) {
  return resource.count == 1 &&
         (resource.kind == ResourceKind::combined_image_sampler ||
          resource.kind == ResourceKind::sampled_image || resource.kind == ResourceKind::sampler);
}

/// A combined descriptor needs both halves, and a draw is sure of only those that it reads.
bool reads_one_half(const SpirvSource& program, const Interface& all,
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

}  // namespace

std::optional<std::string> SpirvLayout::texture_obstacle(const SpirvSource& program,
                                                         std::span<const Slot> textures) const {
  for (const Slot slot : textures) {
    const Resource& resource = *layout_.schema.all().find(slot);
    if (program.declared.find(slot) == nullptr) continue;
    if (program.drawn_by == DrawnBy::host && program.reads(slot))
      return text("the host draws a program that reads ", to_string(resource));
    if (auto reason = mesh_obstacle(program, slot)) return reason;
    if (const auto reason =
            bindless_obstacle(program.stages, slot, target_.limits.varying_locations))
      return text("of ", to_string(resource), ", ", *reason);
  }
  if (reads_one_half(program, layout_.schema.all(), textures))
    return "a program reads the set's textures and none of its samplers, or the reverse";
  return std::nullopt;
}

bool SpirvLayout::has_tabled_block(std::uint32_t set) const {
  return std::ranges::count(batched(true), set, &Slot::set) != 0;
}

/// Whether a table would let draws merge even though no block is in it.
bool SpirvLayout::may_table_textures_alone() const {
  for (std::size_t id = 0; id < layout_.routes.size(); ++id) {
    if (layout_.routes[id].route == Route::push_descriptor ||
        layout_.schema.blocks()[id].frequency == Frequency::per_material)
      return false;
  }
  // The records, the links and the rows take one each.
  return !batched(false).empty() &&
         vertex_storage_buffers() + 3 <= target_.limits.storage.max_per_stage;
}

/// The set whose textures are taken for a material's, though nobody declared them so. It is the
/// lowest with both a tabled block and a texture that is read. Else it is the highest with such a
/// texture and nothing that ends a run, provided that it comes after every block that is not per
/// draw. An earlier one more likely holds what a whole pass reads.
std::optional<std::uint32_t> SpirvLayout::find_texture_set() const {
  const std::vector<Slot> recorded = batched(false);
  const auto resources = layout_.schema.resources();
  const auto is_candidate = [&](const Resource& resource) {
    return !resource.block && resource.used_in != 0 && !layout_.frequencies.contains(resource.slot);
  };
  for (const Resource& resource : resources) {
    if (is_candidate(resource) && has_tabled_block(resource.slot.set)) return resource.slot.set;
  }
  for (auto id = static_cast<std::uint32_t>(resources.size()); id-- != 0;) {
    const Slot slot = resources[id].slot;
    if (slot == push_slot || target_.is_hosts(slot)) continue;
    if (layout_.frequency_of(id).value_or(Frequency::per_draw) != Frequency::per_draw) break;
    const auto ends_runs = [&](const Resource& other) {
      return other.slot.set == slot.set && !can_be_in_array(other) &&
             std::ranges::count(recorded, other.slot) == 0;
    };
    if (is_candidate(resources[id]) && std::ranges::none_of(resources, ends_runs)) return slot.set;
  }
  return std::nullopt;
}

/// They are those that were declared per material, and the others of find_texture_set(). The result
/// says why those can't be in an array.
std::optional<std::string> SpirvLayout::find_textures(std::vector<Slot>& textures) const {
  const std::optional<std::uint32_t> set = find_texture_set();
  const std::vector<Slot> merged = batched(set && has_tabled_block(*set));
  const auto is_undeclared = [&](const Resource& resource) {
    return !layout_.frequencies.contains(resource.slot) &&
           std::ranges::count(merged, resource.slot) == 0;
  };
  std::optional<std::string> obstacle;
  for (const Resource& resource : layout_.schema.resources()) {
    if (resource.slot.set == set && is_undeclared(resource)) {
      textures.push_back(resource.slot);
      if (!obstacle && (resource.block || resource.kind == ResourceKind::acceleration_structure ||
                        (layout_.is_open && !can_be_in_array(resource))))
        obstacle = text("its set also has ", to_string(resource));
    } else if (const auto declared = layout_.frequencies.find(resource.slot);
               declared != layout_.frequencies.end() &&
               declared->second == Frequency::per_material && can_be_in_array(resource) &&
               !target_.is_hosts(resource.slot)) {
      textures.push_back(resource.slot);
    }
  }
  return target_.bindless_obstacle ? target_.bindless_obstacle : obstacle;
}

/// The array needs a set to itself. That is the textures' own, if nothing else is left in it.
std::optional<std::string> SpirvLayout::place_array(TextureArray& array) {
  const std::vector<Slot> tabled = batched(true);
  const std::uint32_t records = lay_out_beside_host(batched(false)).slot.set;
  const auto is_free = [&](std::uint32_t set) {
    return set != records && !target_.host_sets.contains(set) &&
           std::ranges::all_of(layout_.schema.resources(), [&](const Resource& each) {
             return each.slot.set != set || (!layout_.binds_array_textures &&
                                             std::ranges::count(array.textures, each.slot) +
                                                     std::ranges::count(tabled, each.slot) !=
                                                 0);
           });
  };
  array.slot = array.textures.front();
  if (!is_free(array.slot.set)) {
    if (!layout_.is_open && !layout_.binds_array_textures && has_tabled_block(array.slot.set))
      return "its set also has the records";
    const std::uint32_t sets = std::min(target_.limits.max_sets, max_groups);
    for (array.slot = {}; array.slot.set < sets && !is_free(array.slot.set);) ++array.slot.set;
    if (array.slot.set == sets) return "no descriptor set is left for a bindless array";
  }
  for (const Stage stage : {Stage::vertex, Stage::task, Stage::mesh, Stage::fragment}) {
    // The textures' elements are in the rows, which a stage may then read beside the records.
    std::uint64_t buffers = 2;
    bool reads_texture = false;
    for (const Resource& resource : layout_.schema.resources()) {
      if ((resource.declared_in & mask_of(stage)) == 0 || target_.is_hosts(resource.slot)) continue;
      buffers += resource.kind == ResourceKind::storage_block ? resource.count : 0;
      reads_texture |= std::ranges::count(array.textures, resource.slot) != 0;
    }
    if (reads_texture && buffers > target_.limits.storage.max_per_stage)
      return text("the ", to_string(stage), " stage has no storage buffer to spare for the rows");
  }
  const auto length = target_.find_array_length(layout_.schema.all(), array);
  if (!length) return length.error().message;
  array_length_ = *length;
  return std::nullopt;
}

void SpirvLayout::choose_array(std::span<const SpirvSource> programs,
                               std::span<BatchObstacles> obstacles, bool may_fall_back) {
  const auto forget_array = [&] {
    array_.reset();
    layout_.binds_array_textures = false;
    for (BatchObstacles& program : obstacles) program.textures.reset();
  };
  forget_array();
  TextureArray array;
  std::optional<std::string> obstacle = find_textures(array.textures);
  const bool has_blocks = !batched(true).empty();
  if (array.textures.empty() || (!has_blocks && !may_table_textures_alone())) return;
  std::optional<std::string> first_obstacle;
  bool serves_a_program = programs.empty();
  for (std::size_t i = 0; i < programs.size() && !obstacle; ++i) {
    obstacles[i].textures = texture_obstacle(programs[i], array.textures);
    const auto reads = [&](Slot slot) { return programs[i].reads(slot); };
    const auto [merging, reason] = find_merging(layout_, obstacles[i]);
    if (merging == Merging::all) {
      serves_a_program |= std::ranges::any_of(array.textures, reads);
    } else if (std::ranges::any_of(array.textures, reads) ||
               std::ranges::any_of(batched(true), reads)) {
      layout_.binds_array_textures = true;
      if (!first_obstacle) first_obstacle = reason;
    }
  }
  // The textures are as the blocks that select them: those of the table, or else of the record.
  const auto selects_textures = [&](std::size_t id) {
    return layout_.routes[id].route == Route::batch && layout_.is_in_table[id] == has_blocks;
  };
  for (std::size_t id = 0; id < blocks_.size() && layout_.is_open; ++id) {
    const Route asked = layout_.schema.request(layout_.schema.blocks()[id], target_.rules).route;
    layout_.binds_array_textures |=
        selects_textures(id) && (asked == Route::automatic || !has_blocks);
  }
  if (!obstacle && (!serves_a_program || !may_fall_back)) obstacle = first_obstacle;
  if (!obstacle) obstacle = place_array(array);
  for (std::size_t id = 0; id < blocks_.size(); ++id) {
    BlockRoute& block = layout_.routes[id];
    const std::uint32_t set = array.textures.front().set;
    if (!selects_textures(id) ||
        (!layout_.is_open && block.slot.set != set && has_tabled_block(set)))
      continue;
    block.reason += obstacle
                        ? text("; draws merge only while their textures are the same: ", *obstacle)
                        : "; its textures are in a bindless array";
  }
  if (obstacle) return forget_array();
  array_ = std::move(array);
}

/// The draws of one mesh call have consecutive instances, so only links let scattered rows of a
/// table share it. They come with a material table, whose rows are then empty.
bool SpirvLayout::links_without_materials() const {
  return layout_.first_draw_offset &&
         std::ranges::count(layout_.routes, Route::push_descriptor, &BlockRoute::route) == 0 &&
         vertex_storage_buffers() + 2 <= target_.limits.storage.max_per_stage;
}

// All three buffers are in the records' set, so that a material's own set never names the table.
void SpirvLayout::place_batch_buffers() {
  const Interface& all = layout_.schema.all();
  std::vector<Slot> recorded = batched(false);
  const std::vector<Slot> tabled = batched(true);
  if (recorded.empty()) return;
  std::erase_if(recorded,
                [&](Slot slot) { return all.find(slot)->kind == ResourceKind::storage_block; });
  RecordLayout& record = layout_.record.emplace(lay_out_beside_host(recorded));
  const auto keeps_the_slot = [&](const std::optional<BlockRoute>& fallback) {
    return fallback && fallback->slot == record.slot;
  };
  if (std::ranges::any_of(layout_.fallbacks, keeps_the_slot))
    record.slot = layout_.free_slot_after(record.slot);
  if (tabled.empty() && !array_ && !links_without_materials()) return;
  MaterialTableLayout& table = layout_.material_layout.emplace(
      MaterialTableLayout{layout_.free_slot_after(record.slot),
                          tabled.empty() ? RecordLayout{} : lay_out_record(all, tabled)});
  if (array_) add_texture_array(all, *array_, table);
  table.rows.slot = layout_.free_slot_after(table.links);
  table.rows.stride = align_up(std::max(table.rows.stride, 16U), target_.row_alignment);
}

}  // namespace ferry
