#include "view/controls.hpp"

#include <algorithm>

#include "host/extension.hpp"
#include "view/orbit.hpp"

namespace ferry::tool::view {
namespace {

/// A .gltf file is often dragged along with its buffers and images.
const std::filesystem::path& scene_among(const std::vector<std::filesystem::path>& files) {
  const auto found = std::ranges::find_if(files, [](const std::filesystem::path& file) {
    const std::string extension = plain_extension(file);
    return extension == "gltf" || extension == "glb";
  });
  return found == files.end() ? files.front() : *found;
}

}  // namespace

void Controls::handle(const Event& event, const Leftover& leftover) {
  const auto on_picture = [&](glm::vec2 at) { return leftover.pointer && at.x >= leftover.left; };
  if (const auto* down = std::get_if<Press>(&event); down && on_picture(down->at)) {
    held_ = *down;
  } else if (std::holds_alternative<Release>(event)) {
    held_.reset();
  } else if (const auto* move = std::get_if<Move>(&event); move && held_) {
    const auto dragged = held_->primary ? orbited : panned;
    viewer_.look_from(dragged(viewer_.viewpoint(), move->by / leftover.height));
  } else if (const auto* scroll = std::get_if<Scroll>(&event); scroll && on_picture(scroll->at)) {
    viewer_.look_from(zoomed(viewer_.viewpoint(), scroll->notches, viewer_.live().pose().bounds()));
  } else if (const auto* key = std::get_if<Key>(&event); key && leftover.keyboard) {
    press(*key);
  } else if (const auto* drop = std::get_if<Drop>(&event)) {
    viewer_.open(scene_among(drop->files));
  }
}

void Controls::press(const Key& key) {
  if (key.control) {
    if (key.symbol == 'z' && !key.shift) viewer_.undo();
    if (key.symbol == 'y' || (key.symbol == 'z' && key.shift)) viewer_.redo();
  } else if (key.symbol >= '1' && key.symbol < '1' + std::ssize(all_routes)) {
    const Route route = all_routes[static_cast<std::size_t>(key.symbol - '1')];
    const render::Settings& now = viewer_.live().settings();
    viewer_.set_routes(key.shift ? now.object_route : route, key.shift ? route : now.surface_route);
  } else if (key.symbol == 'f') {
    viewer_.look_from(std::nullopt);
  } else if (key.symbol == 'h') {
    panel_hidden_ = !panel_hidden_;
  } else if (key.symbol == ' ') {
    viewer_.playback().playing = !viewer_.playback().playing;
  }
}

}  // namespace ferry::tool::view
