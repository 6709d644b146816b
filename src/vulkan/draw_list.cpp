#include <ferry/vulkan/draw_list.hpp>

#include "vulkan/draw_list_state.hpp"

namespace ferry::vk {

Result<DrawHandle> DrawList::insert(const Mesh& mesh, RowHandle row, const Material& material) {
  const auto place = state_->insert(mesh, row, material);
  if (!place) return place.error();
  return DrawHandle{*place};
}

Result<void> DrawList::set(DrawHandle draw, const Mesh& mesh, RowHandle row,
                           const Material& material) {
  return state_->set(draw.place, mesh, row, material);
}

Result<void> DrawList::erase(DrawHandle draw) { return state_->erase(draw.place); }

Result<std::uint32_t> DrawList::replace(const Material& before, const Material& after) {
  return state_->replace(before, after);
}

bool DrawList::contains(DrawHandle draw) const { return state_->entries().contains(draw.place); }

std::uint32_t DrawList::size() const { return state_->entries().size(); }

std::uint32_t DrawList::extent() const { return state_->entries().extent(); }

}  // namespace ferry::vk
