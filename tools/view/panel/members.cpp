#include <algorithm>

#include <fmt/core.h>

#include "view/panel/sections.hpp"
#include "view/panel/widgets.hpp"

namespace ferry::tool::view {
namespace {

/// Returns whether anything changed.
bool edit_choices(Shown& shown) {
  bool changed = false;
  if (int mapping = static_cast<int>(shown.mapping);
      ImGui::Combo("mapping", &mapping, "0 to 1\0-1 to 1\0fraction\0distinct values\0")) {
    shown.mapping = static_cast<Mapping>(mapping);
    changed = true;
  }
  if (const auto rows = static_cast<int>(shown.member.type.rows); rows > 1) {
    constexpr std::array names{"as red, green, blue", "x", "y", "z", "w"};
    int choice = shown.component ? static_cast<int>(*shown.component) + 1 : 0;
    if (ImGui::Combo("component", &choice, names.data(), rows + 1)) {
      shown.component.reset();
      if (choice > 0) shown.component = choice - 1;
      changed = true;
    }
  }
  for (std::size_t i = 0; i < shown.indices.size(); ++i) {
    int index = static_cast<int>(shown.indices[i]);
    if (!ImGui::InputInt(fmt::format("index##{}", i).c_str(), &index)) continue;
    const auto extent = static_cast<int>(shown.member.extents[i]);
    shown.indices[i] =
        static_cast<std::uint32_t>(std::clamp(index, 0, extent > 0 ? extent - 1 : INT32_MAX));
    changed = true;
  }
  return changed;
}

/// Returns the one that was clicked, if any.
const Member* list_members(const Viewer& viewer) {
  const Member* clicked = nullptr;
  const std::optional<Shown>& shown = viewer.shown();
  const Resource* block = nullptr;
  bool open = false;
  for (const Member& member : viewer.members()) {
    ImGui::PushID(member.block.c_str());
    if (std::exchange(block, member.resource.get()) != member.resource.get()) {
      open = ImGui::TreeNodeEx(member.block.c_str(), ImGuiTreeNodeFlags_NoTreePushOnOpen |
                                                         ImGuiTreeNodeFlags_SpanAvailWidth);
    }
    if (open) {
      const bool chosen =
          shown && shown->member.block == member.block && shown->member.path == member.path;
      ImGui::Indent();
      if (ImGui::Selectable(member.path.c_str(), chosen)) clicked = &member;
      ImGui::SameLine();
      dim(to_string(member.type));
      ImGui::Unindent();
    }
    ImGui::PopID();
  }
  return clicked;
}

}  // namespace

void members_section(Viewer& viewer) {
  // The choices get a fixed height, so that the list does not move under the pointer.
  ImGui::BeginChild("choices", {0, 4 * ImGui::GetFrameHeightWithSpacing()});
  if (std::optional<Shown> shown = viewer.shown()) {
    const bool off = ImGui::Button("Shade again");
    ImGui::SameLine();
    tinted(amber, shown->member.block + "." + shown->member.path);
    if (edit_choices(*shown)) viewer.show(shown);
    if (off) viewer.show(std::nullopt);
  } else {
    note(
        "Choose a member of any block to see, as colour, the value that each pixel's draw "
        "received. The list is reflected from the shaders in use.");
  }
  ImGui::EndChild();
  ImGui::Separator();

  ImGui::BeginChild("list");
  if (const Member* member = list_members(viewer)) {
    viewer.show(Shown{.member = *member,
                      .indices = std::vector<std::uint32_t>(member->extents.size()),
                      .mapping = viewer.shown() ? viewer.shown()->mapping : Mapping::unit});
  }
  ImGui::EndChild();
}

}  // namespace ferry::tool::view
