// The panel's colours and its kinds of text, which is never read as a format.
#pragma once

#include <string>

#include <imgui.h>

#include "scene/catalogue.hpp"

namespace ferry::tool::view {

inline constexpr ImU32 amber = IM_COL32(255, 184, 92, 255);
inline constexpr ImU32 teal = IM_COL32(98, 208, 200, 255);

inline void plain(const std::string& text) { ImGui::TextUnformatted(text.c_str()); }

inline void tinted(ImU32 color, const std::string& text) {
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  plain(text);
  ImGui::PopStyleColor();
}

inline void dim(const std::string& text) {
  tinted(ImGui::GetColorU32(ImGuiCol_TextDisabled), text);
}

inline std::string label_of(const scene::Listed& listed) {
  return listed.number < 0 ? "default" : std::to_string(listed.number) + " " + listed.name;
}

/// A row of a list. Unlike ImGui's own, it shows all of a name that has "##" in it.
inline bool choice(const std::string& text, bool chosen) {
  const float left = ImGui::GetCursorPosX();
  ImGui::PushID(text.c_str());
  const bool clicked = ImGui::Selectable("", chosen);
  ImGui::PopID();
  ImGui::SameLine(left);
  plain(text);
  return clicked;
}

/// Dim, and wrapped.
inline void note(const std::string& text) {
  ImGui::PushTextWrapPos();
  dim(text);
  ImGui::PopTextWrapPos();
}

}  // namespace ferry::tool::view
