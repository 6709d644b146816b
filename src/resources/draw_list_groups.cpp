// The part of DrawListState that compiles an order-free list.
#include <cstring>

#include "message.hpp"
#include "resources/draw_list.hpp"

namespace ferry {
namespace {

/// It is equal for materials of which MaterialVersion::binds_like() holds.
std::size_t hash_of_bindings(const MaterialVersion& material) {
  const FamilyLayout& layout = *material.layout;
  const bool has_row = (material.targets & dirty::material_row) != 0;
  std::size_t hash = hash_of_words({material.merged_targets, has_row ? material.index.lacks : 0});
  for (std::size_t block = 0; block < material.values.size(); ++block) {
    if (layout.blocks[block].target != dirty::material_row)
      hash = hash_of_words({hash, reinterpret_cast<std::uintptr_t>(material.values[block].get())});
  }
  // The objects are in the order in which they were bound, which a sum does not show.
  for (const BoundObject& object : material.objects) {
    const auto& [first, second, third] = object.descriptor.words;
    if ((layout.objects[object.resource].target & dirty::groups) != 0)
      hash += hash_of_words({object.resource, object.element, first, second, third});
  }
  return hash;
}

}  // namespace

std::uint64_t DrawListState::bindings_of(std::uint32_t material) {
  CompiledMaterial& own = compiled_materials_[material];
  if (material == 0 || own.bindings != 0) return own.bindings;
  own.bindings = ++last_bindings_;
  // One that is not even like itself would only lengthen the search.
  if (own.version == nullptr || !own.version->binds_like(*own.version)) return own.bindings;
  own.bindings_hash = hash_of_bindings(*own.version);
  for (auto other = alike_.lower_bound({own.bindings_hash, 0});
       other != alike_.end() && other->first == own.bindings_hash; ++other) {
    if (!own.version->binds_like(*version(other->second))) continue;
    own.bindings = compiled_materials_[other->second].bindings;
    break;
  }
  alike_.emplace(own.bindings_hash, material);
  return own.bindings;
}

Result<void> DrawListState::compile_groups(bool is_afresh) {
  const std::span<const std::uint32_t> changed = entries_.changed.sorted();
  for (const std::uint32_t place : changed) {
    if (auto converted = convert(materials_.number_at(place)); !converted) return converted;
  }
  for (const std::uint32_t place : changed) {
    if (!entries_.exists(place)) {
      groups_->erase(place);
      continue;
    }
    const auto [mesh, row, material] = entry(place);
    groups_->put(place,
                 {pipelines_.number_at(place), geometries_.number_at(place), bindings_of(material),
                  needs_copies() ? 0 : row.index / window_rows_, mesh.source},
                 mesh);
  }
  groups_->settle();

  const std::uint32_t slots =
      std::max(groups_->commands.extent(), is_linked() ? groups_->instances.extent() : 0);
  if (slots > most_rows_) {
    // This has the next compile() start again, without the gaps that edits have left.
    window_rows_ = 0;
    if (!is_afresh) return compile();
    return fail(ErrorCode::limit_exceeded, "the ", entries_.size(), " draws in ", label(), " take ",
                slots, " slots with their groups' room to grow, and the limit is ", most_rows_);
  }
  write_commands();
  write_instances();
  entries_.changed.clear();
  return {};
}

void DrawListState::write_commands() {
  SlotRanges& commands = groups_->commands;
  for (const std::uint32_t command : commands.outdated.all()) {
    if (commands.owner_of(command) == no_id ||
        table->backend().traits.multi_draw != MultiDraw::strided)
      continue;
    const std::span<const std::uint32_t> places = groups_->instances.members(command);
    const Entry first = entry(places.front());
    const ListedDraw draw = listed_draw(first.mesh, first_instance(command),
                                        static_cast<std::uint32_t>(places.size()), first.row.index);
    draws->rows.put(commands.slot_of(command), &draw);
  }
  commands.outdated.clear();
}

std::uint32_t DrawListState::first_instance(std::uint32_t command) const {
  return groups_->is_instanced ? groups_->instances.first_slot(command) : instance_of(command);
}

void DrawListState::write_instances() {
  SlotRanges& instances = groups_->instances;
  for (const std::uint32_t place : instances.outdated.all()) {
    if (!is_linked() || !entries_.exists(place)) continue;
    const DrawLink link = link_of(entry(place));
    links->rows.put(instances.slot_of(place), &link);
  }
  copy_rows();
  instances.outdated.clear();
}

void DrawListState::copy_rows() {
  const auto serves = [&] {
    const auto target = table->target_in(*layout_);
    return target && target->in_place && layout_->routes[target->block].route == Route::batch;
  };
  if (!needs_copies() || !layout_ || table->written_on_gpu || !serves()) return copies_.reset();

  const TableFormat& format = table->format();
  const RowStore& rows = table->rows;
  const bool is_new =
      !copies_ || copies_->format().type != format.type || !copies_->format().is_like(format);
  if (is_new) {
    copies_ = std::make_shared<TableState>(rows.value_size(), format,
                                           text("copies of ", rows.name()), store_);
  }
  RowStore& copies = copies_->rows;
  const auto copy = [&](std::uint32_t place) {
    if (!entries_.exists(place)) return;
    const std::uint32_t slot = groups_->instances.slot_of(place);
    const std::byte* const value = rows.value(entry(place).row.index);
    if (slot >= copies.extent() || std::memcmp(copies.value(slot), value, rows.value_size()) != 0)
      copies.put(slot, value);
  };
  if (std::exchange(copied_revision_, rows.revision) == rows.revision && !is_new) {
    for (const std::uint32_t place : groups_->instances.outdated.all()) copy(place);
    return;
  }
  // The table forgets which rows changed at any upload, which need not have been this list's.
  for (std::uint32_t place = 0; place < entries_.extent(); ++place) copy(place);
}

}  // namespace ferry
