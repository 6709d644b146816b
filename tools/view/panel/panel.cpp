#include "view/panel/panel.hpp"

#include <algorithm>

#include "view/panel/sections.hpp"
#include "view/panel/widgets.hpp"

namespace ferry::tool::view {
namespace {

constexpr ImGuiWindowFlags fixed = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing;

void set_style(float scale) {
  ImFontConfig font;
  font.SizePixels = 13 * scale;
  font.OversampleH = 1;
  font.PixelSnapH = true;
  ImGui::GetIO().Fonts->AddFontDefault(&font);

  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowPadding = {12, 10};
  style.FramePadding = {7, 4};
  style.ItemSpacing = {8, 5};
  style.CellPadding = {0, 1};
  style.WindowBorderSize = 0;
  style.FrameRounding = style.GrabRounding = style.PopupRounding = 3;
  style.AntiAliasedLinesUseTex = false;  // that needs a filtered atlas
  style.ScaleAllSizes(scale);
  const auto paint = [&style](ImU32 color, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImColor(color);
  };
  paint(IM_COL32(226, 230, 236, 255), {ImGuiCol_Text});
  paint(IM_COL32(140, 150, 166, 255), {ImGuiCol_TextDisabled});
  paint(IM_COL32(22, 26, 34, 255), {ImGuiCol_WindowBg, ImGuiCol_ScrollbarBg});
  paint(IM_COL32(36, 43, 56, 255), {ImGuiCol_FrameBg, ImGuiCol_PopupBg, ImGuiCol_Tab});
  paint(IM_COL32(50, 61, 80, 255),
        {ImGuiCol_Button, ImGuiCol_FrameBgHovered, ImGuiCol_Separator, ImGuiCol_ScrollbarGrab});
  paint(IM_COL32(40, 98, 108, 255), {ImGuiCol_TabActive, ImGuiCol_Header, ImGuiCol_FrameBgActive});
  paint(IM_COL32(50, 122, 132, 255),
        {ImGuiCol_TabHovered, ImGuiCol_HeaderHovered, ImGuiCol_HeaderActive, ImGuiCol_ButtonHovered,
         ImGuiCol_ButtonActive, ImGuiCol_SliderGrab});
  paint(teal, {ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive});
}

}  // namespace

Panel::Panel(Viewer& viewer, std::string device_name, float scale)
    : viewer_(viewer), device_name_(std::move(device_name)), width_(panel_width * scale) {
  set_style(scale);
}

Leftover Panel::build(bool hidden) {
  const ImGuiIO& io = ImGui::GetIO();
  const float taken = problems();
  if (!hidden) {
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize({width_, io.DisplaySize.y - taken});
    ImGui::Begin("panel", nullptr, fixed | ImGuiWindowFlags_NoBringToFrontOnFocus);
    tinted(amber, "ferry");
    ImGui::SameLine();
    plain(viewer_.scene_name());
    dim(device_name_);
    figures_section(viewer_);
    tabs();
    ImGui::End();
  }
  if (!ImGui::IsAnyItemActive()) viewer_.end_edit();
  return {.left = hidden ? 0 : width_,
          .height = std::max(io.DisplaySize.y, 1.0F),
          .pointer = !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup),
          .keyboard = !io.WantTextInput};
}

void Panel::tabs() {
  const auto tab = [](const char* name, const auto& fill) {
    if (!ImGui::BeginTabItem(name)) return;
    ImGui::BeginChild("page");
    ImGui::Spacing();
    fill();
    ImGui::EndChild();
    ImGui::EndTabItem();
  };
  ImGui::Spacing();
  if (!ImGui::BeginTabBar("tabs")) return;
  tab("Routes", [&] { routes_section(viewer_); });
  tab("Material", [&] { material_section(viewer_, material_); });
  tab("Members", [&] { members_section(viewer_); });
  tab("Scene", [&] { scene_section(viewer_); });
  ImGui::EndTabBar();
}

float Panel::problems() {
  if (viewer_.problems().empty()) return 0;
  const float bottom = ImGui::GetIO().DisplaySize.y;
  ImGui::SetNextWindowPos({0, bottom}, ImGuiCond_Always, {0, 1});
  ImGui::SetNextWindowSizeConstraints({width_, 0}, {width_, bottom / 2});
  ImGui::PushStyleColor(ImGuiCol_WindowBg, IM_COL32(112, 32, 38, 255));
  ImGui::Begin("problems", nullptr, fixed | ImGuiWindowFlags_AlwaysAutoResize);
  ImGui::PopStyleColor();
  std::optional<Topic> dismissed;
  for (const auto& [topic, message] : viewer_.problems()) {
    ImGui::PushID(static_cast<int>(topic));
    if (ImGui::SmallButton("x")) dismissed = topic;
    ImGui::SameLine();
    ImGui::TextWrapped("%s", message.c_str());
    ImGui::PopID();
  }
  if (dismissed) viewer_.dismiss(*dismissed);
  const float height = ImGui::GetWindowHeight();
  ImGui::End();
  return height;
}

}  // namespace ferry::tool::view
