#include "vulkan/row_lane.hpp"

#include <cstring>

#include "record/links.hpp"

namespace ferry::vk {

void RowLane::open(FamilyState& state, const Family::Member& program,
                   std::span<const Value> arguments, const void* signature, bool merging) {
  const Family& family = state.family();
  const auto roles = state.values().arguments();
  const auto row =
      std::ranges::find_if(roles, [](const auto& role) { return role.table != nullptr; });
  if (row == roles.end()) return;
  const Family::Delivery& delivery = family.deliveries[*row->block];
  if (program.is_instanced() && !delivery.in_record()) return;

  row_argument_ = static_cast<std::size_t>(row - roles.begin());
  materials_.open(state, program, arguments);
  others_.clear();
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (may_vary(i)) continue;
    if (!state.values().can_repeat(i, *arguments[i].type)) return;
    const auto* bytes = static_cast<const std::byte*>(arguments[i].data);
    others_.insert(others_.end(), bytes, bytes + arguments[i].type->size);
  }
  bound_tables_ = &state.values().tables();
  table_ = row->table;
  page_ = table_->page()->id;
  const MaterialFeed* feed = state.feed_of(program);
  material_row_ = feed != nullptr ? std::optional(feed->row()) : std::nullopt;
  merging_ = merging;
  sets_ = program.sets.size();
  location_ = delivery.location;
  set_ = delivery.route == Route::batch ? nullptr : &state.set_state(location_.set);
  open_for_ = signature;
}

bool RowLane::draw(const Mesh& mesh, std::span<const Value> arguments, const void* signature) {
  if (signature != open_for_ || !bound_tables_->all_unchanged()) return false;
  const std::byte* other = others_.data();
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (may_vary(i)) continue;
    if (std::memcmp(other, arguments[i].data, arguments[i].type->size) != 0) return false;
    other += arguments[i].type->size;
  }
  const auto& [table, handle] = *static_cast<const TableRow*>(arguments[row_argument_].data);
  if (table != table_ || !table->is_current(handle) || table->page()->id != page_) return false;
  if (materials_.argument()) {
    const MaterialVersion* version = materials_.accept(arguments);
    if (version == nullptr) return false;
    materials_.bind(*version, writer_);
    if (material_row_) material_row_ = materials_.row_of(*version);
  }
  const std::optional<std::uint32_t> instance =
      material_row_ ? add_link_to_page(pages_.links, {handle.index, *material_row_}) : handle.index;
  if (!instance) return false;

  if (set_ != nullptr) {
    if (!set_->move_and_bind(location_, handle.index * table->format().stride, writer_))
      return false;
    writer_.draw(mesh, 0);
  } else if (merging_) {
    writer_.defer(mesh, *instance);
  } else {
    writer_.draw(mesh, *instance);
  }
  writer_.count_draws(1, sets_);
  return true;
}

}  // namespace ferry::vk
