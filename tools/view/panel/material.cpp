#include <vector>

#include <fmt/core.h>
#include <glm/gtc/color_space.hpp>

#include "view/panel/sections.hpp"
#include "view/panel/widgets.hpp"

namespace ferry::tool::view {
namespace {

void choose_material(const scene::Scene& scene, const std::vector<scene::Listed>& names,
                     std::uint32_t& index) {
  std::vector<std::size_t> users(scene.materials.size());
  for (const scene::Object& object : scene.objects) ++users[object.material];
  const auto label = [&](std::uint32_t each) {
    return fmt::format("{} ({} object{})",
                       names.empty() ? std::to_string(each) : label_of(names[each]), users[each],
                       users[each] == 1 ? "" : "s");
  };
  if (!ImGui::BeginCombo("material", label(index).c_str(), ImGuiComboFlags_HeightLarge)) return;
  ImGuiListClipper visible;
  visible.Begin(static_cast<int>(users.size()));
  while (visible.Step()) {
    for (int row = visible.DisplayStart; row < visible.DisplayEnd; ++row) {
      const auto each = static_cast<std::uint32_t>(row);
      const glm::vec4 color = glm::convertLinearToSRGB(scene.materials[each].base_color);
      const float side = ImGui::GetFontSize();
      ImGui::ColorButton("", {color.r, color.g, color.b, 1}, ImGuiColorEditFlags_NoTooltip,
                         {side, side});
      ImGui::SameLine();
      if (choice(label(each), each == index)) index = each;
    }
  }
  ImGui::EndCombo();
}

/// Returns whether it changed.
bool edit_fields(scene::Material& material) {
  bool changed = false;
  const auto slider = [&changed](const char* name, float& value, float most = 1) {
    changed |= ImGui::SliderFloat(name, &value, 0, most, "%.2f", ImGuiSliderFlags_AlwaysClamp);
  };
  glm::vec4 encoded = glm::convertLinearToSRGB(material.base_color);
  if (ImGui::ColorEdit4("base colour", &encoded.r, ImGuiColorEditFlags_AlphaBar)) {
    material.base_color = glm::convertSRGBToLinear(glm::clamp(encoded, 0.0F, 1.0F));
    changed = true;
  }
  changed |= ImGui::SliderFloat3("emissive", &material.emissive.r, 0, 4, "%.2f",
                                 ImGuiSliderFlags_AlwaysClamp);
  slider("metallic", material.metallic);
  slider("roughness", material.roughness);
  if (material.normal_texture) slider("normal scale", material.normal_scale, 4);
  if (material.occlusion_texture) slider("occlusion", material.occlusion_strength);
  if (int mode = static_cast<int>(material.alpha_mode);
      ImGui::Combo("alpha", &mode, "opaque\0mask\0blend\0")) {
    material.alpha_mode = static_cast<scene::AlphaMode>(mode);
    changed = true;
  }
  if (material.alpha_mode == scene::AlphaMode::mask) slider("cutoff", material.alpha_cutoff);
  changed |= ImGui::Checkbox("unlit", &material.unlit);
  ImGui::SameLine();
  changed |= ImGui::Checkbox("double-sided", &material.double_sided);
  return changed;
}

bool step_button(const char* name, std::size_t steps) {
  ImGui::BeginDisabled(steps == 0);
  const bool pressed = ImGui::Button(fmt::format("{0} ({1})###{0}", name, steps).c_str());
  ImGui::EndDisabled();
  return pressed;
}

}  // namespace

void material_section(Viewer& viewer, std::uint32_t& index) {
  const scene::Scene& scene = viewer.live().scene();
  if (scene.materials.empty()) return note("The scene has no material.");
  if (index >= scene.materials.size()) index = 0;
  choose_material(scene, viewer.catalogue().materials, index);
  ImGui::Separator();
  if (Edit edit{index, scene.materials[index]}; edit_fields(edit.value)) viewer.edit(edit);
  ImGui::Separator();
  if (step_button("Undo", viewer.history().undoable())) viewer.undo();
  ImGui::SameLine();
  if (step_button("Redo", viewer.history().redoable())) viewer.redo();
  note("Edits last through route switches and shader reloads. The file is never changed.");
}

}  // namespace ferry::tool::view
