#include "scene/gltf.hpp"

#include <algorithm>
#include <map>
#include <string>

#include "scene/catalogue.hpp"
#include "scene/gltf/animations.hpp"
#include "scene/gltf/cameras.hpp"
#include "scene/gltf/census.hpp"
#include "scene/gltf/document.hpp"
#include "scene/gltf/draco.hpp"
#include "scene/gltf/lights.hpp"
#include "scene/gltf/materials.hpp"
#include "scene/gltf/meshopt.hpp"
#include "scene/gltf/nodes.hpp"
#include "scene/gltf/objects.hpp"
#include "scene/pose.hpp"

namespace ferry::tool::scene {
namespace {

/// Messages quote the file, whose bytes may be no text, or break the line or steer the terminal.
std::string printable(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  return gltf::as_valid_utf8(text);
}

Catalogue catalogue_of(const tinygltf::Model& model, const gltf::Nodes& nodes,
                       const gltf::Materials& materials) {
  Catalogue catalogue;
  for (const tinygltf::Animation& animation : model.animations) {
    const auto number = static_cast<int>(catalogue.animations.size());
    catalogue.animations.push_back({number, printable(animation.name)});
  }
  std::map<int, std::string> cameras;
  for (const int shown : nodes.shown()) {
    const tinygltf::Node& node = gltf::at(model.nodes, shown);
    if (node.camera < 0) continue;
    const std::string& own = gltf::at(model.cameras, node.camera).name;
    cameras.emplace(node.camera, printable(own.empty() ? node.name : own));
  }
  for (const auto& [number, name] : cameras) catalogue.cameras.push_back({number, name});
  catalogue.materials.resize(materials.indices().size());
  for (const auto& [number, index] : materials.indices()) {
    catalogue.materials[index] = {
        number, number < 0 ? "" : printable(gltf::at(model.materials, number).name)};
  }
  return catalogue;
}

Catalogued convert(const std::filesystem::path& file, const Selection& selection) {
  gltf::Files files(file.parent_path());
  tinygltf::Model model = gltf::read_document(file, files);
  const gltf::Nodes nodes(model);
  const gltf::Census census = gltf::take_census(model, nodes);
  gltf::Tally decoded(gltf::decoded_limit);
  gltf::decode_meshopt(model, decoded);
  gltf::decode_draco(model, census, decoded);
  Scene scene;
  scene.lens = gltf::read_lens(model, nodes.shown(), selection.camera);
  scene.motion.hierarchy = nodes.hierarchy();
  gltf::read_animations(model, selection.animation, scene.motion);
  scene.motion.moving_nodes = nodes.moved_by(scene.motion.tracks);
  gltf::Materials materials(model, files, scene);
  gltf::add_objects(model, nodes, census, materials, scene);
  scene.bounds = swept_bounds(scene);
  gltf::read_lights(model, nodes.shown(), scene);
  return {std::move(scene), catalogue_of(model, nodes, materials), files.paths()};
}

}  // namespace

Scene load_gltf(const std::filesystem::path& file, const Selection& selection) {
  return load_catalogued(file, selection).scene;
}

Catalogued load_catalogued(const std::filesystem::path& file, const Selection& selection) {
  try {
    return convert(file, selection);
  } catch (const std::bad_alloc&) {
    throw std::runtime_error(printable(file.string() + ": there is not enough memory to load it"));
  } catch (const std::exception& error) {
    throw std::runtime_error(printable(file.string() + ": " + error.what()));
  }
}

}  // namespace ferry::tool::scene
