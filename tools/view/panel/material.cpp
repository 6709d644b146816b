#include <algorithm>
#include <cstring>
#include <vector>

#include <fmt/core.h>
#include <glm/gtc/color_space.hpp>

#include "host/failure.hpp"
#include "view/panel/sections.hpp"
#include "view/panel/widgets.hpp"

namespace ferry::tool::view {
namespace {

void choose_material(const LiveRenderer& live, const std::vector<scene::Listed>& names,
                     std::uint32_t& index) {
  const scene::Scene& scene = live.scene();
  std::vector<std::size_t> users(scene.materials.size());
  for (const scene::Object& object : scene.objects) ++users[object.material];
  const auto label = [&](std::uint32_t each) {
    return fmt::format("{} ({} object{})",
                       names.empty() ? std::to_string(each) : label_of(names[each]), users[each],
                       users[each] == 1 ? "" : "s");
  };
  if (!ImGui::BeginCombo("material", label(index).c_str(), ImGuiComboFlags_HeightLarge)) return;
  const ParameterId base_color = host::value_or_throw(live.program().find("surface.base_color"));
  ImGuiListClipper visible;
  visible.Begin(static_cast<int>(users.size()));
  while (visible.Step()) {
    for (int row = visible.DisplayStart; row < visible.DisplayEnd; ++row) {
      const auto each = static_cast<std::uint32_t>(row);
      const glm::vec4 color = glm::convertLinearToSRGB(
          host::value_or_throw(live.material(each).get<glm::vec4>(base_color)));
      const float side = ImGui::GetFontSize();
      ImGui::ColorButton("", {color.r, color.g, color.b, 1}, ImGuiColorEditFlags_NoTooltip,
                         {side, side});
      ImGui::SameLine();
      if (choice(label(each), each == index)) index = each;
    }
  }
  ImGui::EndCombo();
}

/// What a member's type does not tell of its widget.
struct Hint {
  std::string_view name;
  /// The end of a slider that starts at 0. Without one, numbers are dragged.
  float most = 0;
  bool is_color = false;
  /// The names of an enum's values, as ImGui takes them.
  const char* choices = nullptr;
};

Hint hint_for(std::string_view name) {
  constexpr std::array hints{Hint{.name = "base_color", .is_color = true},
                             Hint{"emissive", 4},
                             Hint{"metallic", 1},
                             Hint{"roughness", 1},
                             Hint{"normal_scale", 4},
                             Hint{"occlusion_strength", 1},
                             Hint{"alpha_cutoff", 1},
                             Hint{.name = "alpha_mode", .choices = "opaque\0mask\0blend\0"},
                             Hint{.name = "uv_set", .choices = "first\0second\0"}};
  const auto found = std::ranges::find(hints, name, &Hint::name);
  return found != hints.end() ? *found : Hint{};
}

/// Whether the member means nothing for this material.
bool is_idle(std::string_view name, const scene::Material& material) {
  return (name == "normal_scale" && !material.normal_texture) ||
         (name == "occlusion_strength" && !material.occlusion_texture) ||
         (name == "alpha_cutoff" && material.alpha_mode != scene::AlphaMode::mask);
}

/// These two return whether the value changed.
bool edit_floats(const char* label, const Hint& hint, std::span<std::byte> bytes) {
  glm::vec4 value{};
  std::memcpy(&value.x, bytes.data(), bytes.size());
  const auto count = static_cast<int>(bytes.size() / sizeof(float));
  bool changed = false;
  if (hint.is_color) {
    value = glm::convertLinearToSRGB(value);
    changed = ImGui::ColorEdit4(label, &value.x, ImGuiColorEditFlags_AlphaBar);
    value = glm::convertSRGBToLinear(glm::clamp(value, 0.0F, 1.0F));
  } else if (constexpr float least = 0; hint.most > least) {
    changed = ImGui::SliderScalarN(label, ImGuiDataType_Float, &value.x, count, &least, &hint.most,
                                   "%.2f", ImGuiSliderFlags_AlwaysClamp);
  } else {
    changed = ImGui::DragScalarN(label, ImGuiDataType_Float, &value.x, count, 0.01F, nullptr,
                                 nullptr, "%.2f");
  }
  if (changed) std::memcpy(bytes.data(), &value.x, bytes.size());
  return changed;
}

bool edit_member(std::string label, const HostType& type, std::span<std::byte> bytes) {
  const Hint hint = hint_for(label);
  std::ranges::replace(label, '_', ' ');
  const HostType& number = type.kind == HostType::Kind::vector ? *type.element : type;
  const bool is_number = number.kind == HostType::Kind::scalar;
  if (is_number && number.scalar == Scalar::f32) return edit_floats(label.c_str(), hint, bytes);
  int choice = std::to_integer<int>(bytes.front());
  bool changed = false;
  if (bytes.size() == 1 && hint.choices != nullptr) {
    changed = ImGui::Combo(label.c_str(), &choice, hint.choices);
  } else if (bytes.size() == 1 && type.scalar == Scalar::boolean) {
    changed = ImGui::CheckboxFlags(label.c_str(), &choice, 1);
  } else {
    dim(label + ": " + to_string(type));
  }
  bytes.front() = static_cast<std::byte>(choice);
  return changed;
}

/// Gives each member a widget, and each struct a node that opens. Returns whether any changed.
bool edit_block(const BlockInfo& block, const scene::Material& source, MaterialValues& values) {
  bool changed = false;
  std::string node;
  bool is_open = true;
  for (const MemberInfo& member : block.members) {
    const std::string path = member.path.substr(block.name.size() + 1);
    const std::size_t dot = path.rfind('.');
    const std::string parent = dot == std::string::npos ? "" : path.substr(0, dot);
    const std::string name = path.substr(dot + 1);
    if (std::exchange(node, parent) != parent) {
      is_open =
          node.empty() || ImGui::TreeNodeEx(node.c_str(), ImGuiTreeNodeFlags_NoTreePushOnOpen);
    }
    if (!is_open || is_idle(name, source)) continue;
    ImGui::PushID(member.path.c_str());
    changed |= edit_member(name, *member.type, values.members.at(member.path));
    ImGui::PopID();
  }
  return changed;
}

void list_textures(const AnyLayout& program) {
  if (!ImGui::TreeNode("textures")) return;
  for (const ResourceInfo& resource : program.resources()) {
    if (resource.frequency != Frequency::per_material) continue;
    dim(fmt::format("{} at {}.{}{}", resource.name, resource.slot.set, resource.slot.binding,
                    resource.is_read ? "" : ", not read"));
  }
  ImGui::TreePop();
}

bool step_button(const char* name, std::size_t steps) {
  ImGui::BeginDisabled(steps == 0);
  const bool pressed = ImGui::Button(fmt::format("{0} ({1})###{0}", name, steps).c_str());
  ImGui::EndDisabled();
  return pressed;
}

}  // namespace

void material_section(Viewer& viewer, std::uint32_t& index) {
  const LiveRenderer& live = viewer.live();
  const scene::Scene& scene = live.scene();
  if (scene.materials.empty()) return note("The scene has no material.");
  if (index >= scene.materials.size()) index = 0;
  choose_material(live, viewer.catalogue().materials, index);
  ImGui::Separator();
  Edit edit{index, live.values_of(index)};
  bool changed = false;
  for (const BlockInfo& block : material_blocks(live.program()))
    changed |= edit_block(block, scene.materials[index], edit.value);
  list_textures(live.program());
  changed |= ImGui::Checkbox("double-sided", &edit.value.double_sided);
  if (changed) viewer.edit(edit);
  ImGui::Separator();
  if (step_button("Undo", viewer.history().undoable())) viewer.undo();
  ImGui::SameLine();
  if (step_button("Redo", viewer.history().redoable())) viewer.redo();
  note("Edits last through route switches and shader reloads. The file is never changed.");
}

}  // namespace ferry::tool::view
