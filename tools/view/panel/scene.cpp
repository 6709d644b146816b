#include <array>

#include <fmt/core.h>

#include "view/panel/sections.hpp"
#include "view/panel/widgets.hpp"

namespace ferry::tool::view {
namespace {

void timeline(Playback& playback, double duration) {
  if (duration <= 0) return note("Nothing in this scene moves.");
  if (ImGui::Button(playback.playing ? "Pause###play" : "Play ###play")) {
    playback.playing = !playback.playing;
  }
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-1);
  const double start = 0;
  ImGui::SliderScalar("##time", ImGuiDataType_Double, &playback.seconds, &start, &duration,
                      fmt::format("%.2f of {:.2f} s", duration).c_str(),
                      ImGuiSliderFlags_AlwaysClamp);
  if (ImGui::IsItemActive()) playback.playing = false;
}

/// A list of the file's, after `word`. Returns what was clicked, as a Selection has it.
std::optional<std::string> choose(const char* title, const std::vector<scene::Listed>& all,
                                  const char* word, const std::string& current) {
  if (all.empty()) return std::nullopt;
  std::string shown = current;
  for (const scene::Listed& each : all) {
    if (std::to_string(each.number) == current) shown = label_of(each);
  }
  if (!ImGui::BeginCombo(title, shown.c_str())) return std::nullopt;
  std::optional<std::string> clicked;
  if (choice(word, current == word)) clicked = word;
  for (const scene::Listed& each : all) {
    if (choice(label_of(each), label_of(each) == shown)) clicked = std::to_string(each.number);
  }
  ImGui::EndCombo();
  return clicked;
}

void selection(Viewer& viewer) {
  scene::Selection next = viewer.selection();
  const scene::Catalogue& file = viewer.catalogue();
  const auto animation = choose("animation", file.animations, scene::Selection::no_animation,
                                next.animation.value_or("default"));
  const std::string first = file.cameras.empty() ? "" : std::to_string(file.cameras[0].number);
  const auto camera = choose("camera", file.cameras, scene::Selection::no_camera,
                             viewer.orbiting() ? "orbit" : next.camera.value_or(first));
  if (animation) next.animation = animation;
  if (camera) next.camera = camera;
  if (animation || camera) viewer.select(next);
}

void shader_source(Viewer& viewer) {
  if (const std::optional<ShaderFolder>& folder = viewer.shader_folder()) {
    return note("The shaders in " + folder->path().string() + " reload when you save them.");
  }
  if (ImGui::Button("Edit the shaders")) viewer.watch_shaders("ferry-shaders");
  note("Writes those that ./ferry-shaders lacks, and reloads them when you save.");
}

void keys() {
  constexpr std::array<std::array<const char*, 2>, 8> table{{
      {"drag", "orbit"},
      {"right drag, wheel", "pan, zoom"},
      {"F", "put the camera back"},
      {"1-7, Shift+1-7", "object, surface route"},
      {"Ctrl+Z, Ctrl+Y", "undo, redo"},
      {"Space", "pause"},
      {"H", "hide this panel"},
      {"drop a glTF file", "open it"},
  }};
  for (const auto& [key, effect] : table) {
    plain(key);
    ImGui::SameLine(11 * ImGui::GetFontSize());
    dim(effect);
  }
}

}  // namespace

void scene_section(Viewer& viewer) {
  timeline(viewer.playback(), viewer.live().scene().motion.duration);
  selection(viewer);
  ImGui::Separator();
  shader_source(viewer);
  ImGui::Separator();
  keys();
}

}  // namespace ferry::tool::view
