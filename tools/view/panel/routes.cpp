#include "view/controls.hpp"
#include "view/panel/sections.hpp"
#include "view/panel/widgets.hpp"

namespace ferry::tool::view {
namespace {

/// A button for each route. Returns whether one was pressed.
bool choose_route(Route& asked) {
  bool pressed = false;
  const Route before = asked;
  for (const Route route : all_routes) {
    if (route != all_routes.front() && route != Route::inline_block) ImGui::SameLine();
    const ImGuiCol fill = route == before ? ImGuiCol_Header : ImGuiCol_FrameBg;
    ImGui::PushStyleColor(ImGuiCol_Button, ImGui::GetColorU32(fill));
    if (ImGui::Button(std::string(to_string(route)).c_str())) {
      asked = route;
      pressed = true;
    }
    ImGui::PopStyleColor();
  }
  return pressed;
}

}  // namespace

void routes_section(Viewer& viewer) {
  render::Settings asked = viewer.live().settings();
  bool pressed = false;
  const std::span<const BlockRoute> blocks = viewer.live().renderer().routes();
  // What changes most often, and so matters most, was declared last.
  for (const BlockRoute& block : std::vector(blocks.rbegin(), blocks.rend())) {
    ImGui::PushID(block.name.c_str());
    plain(block.name);
    ImGui::SameLine();
    tinted(amber, std::string(to_string(block.route)));
    if (block.name == "object") pressed |= choose_route(asked.object_route);
    if (block.name == "surface") pressed |= choose_route(asked.surface_route);
    note(block.reason);
    ImGui::Separator();
    ImGui::PopID();
  }
  if (!viewer.costs().empty()) note(viewer.costs().back().counts.advice());
  if (pressed) viewer.set_routes(asked.object_route, asked.surface_route);
}

}  // namespace ferry::tool::view
