#include "vulkan/material_switch.hpp"

#include <algorithm>

namespace ferry::vk {

void MaterialSwitch::open(FamilyState& state, const Family::Member& program,
                          std::span<const Value> arguments) {
  argument_.reset();
  const auto argument = std::ranges::find(arguments, HostType::Kind::material,
                                          [](const Value& each) { return each.type->kind; });
  if (argument == arguments.end()) return;
  const MaterialVersion& first = *state.values().material();
  if (!first.shortcut.serves) return;

  family_ = &state.family();
  has_set_ = first.shortcut.set.handle != VK_NULL_HANDLE;
  set_number_ = first.shortcut.set_number;
  const bool reads_set =
      has_set_ && std::ranges::count(program.sets, set_number_, &Family::SetUse::number) != 0;
  set_ = reads_set ? &state.set_state(set_number_) : nullptr;
  const MaterialFeed* feed = state.feed_of(program);
  table_ = feed != nullptr ? feed->lasting() : nullptr;
  fixed_row_ = feed != nullptr ? feed->row() : 0;
  // Another argument may override a part of the set, or of the row.
  if ((reads_set && !set_->has_lasting()) || (first.row && program.reads_table && !table_)) return;
  has_row_ = first.row != nullptr;
  argument_ = static_cast<std::size_t>(argument - arguments.begin());
}

const MaterialVersion* MaterialSwitch::accept(std::span<const Value> arguments) const {
  const auto& material = *static_cast<const Material*>(arguments[*argument_].data);
  const MaterialVersion* version = MaterialVersion::of(material).get();
  if (version != nullptr) version = version->if_ready_for(*family_);
  if (version == nullptr) return nullptr;
  const MaterialVersion::Shortcut& parts = version->shortcut;
  if (!parts.serves || (parts.set.handle != VK_NULL_HANDLE) != has_set_ ||
      parts.set_number != set_number_ || (parts.row_generation != 0) != has_row_ ||
      (table_ != nullptr && parts.row_generation > table_->generation))
    return nullptr;

  version->mark_drawn();
  return version;
}

}  // namespace ferry::vk
