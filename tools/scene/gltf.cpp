#include "scene/gltf.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <string>
#include <vector>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "scene/catalogue.hpp"
#include "scene/gltf/animations.hpp"
#include "scene/gltf/cameras.hpp"
#include "scene/gltf/deformations.hpp"
#include "scene/gltf/document.hpp"
#include "scene/gltf/lights.hpp"
#include "scene/gltf/limits.hpp"
#include "scene/gltf/materials.hpp"
#include "scene/gltf/meshes.hpp"
#include "scene/gltf/nodes.hpp"
#include "scene/pose.hpp"

namespace ferry::tool::scene {
namespace {

/// An object whose translation is kept apart, in double, until the scene's origin is chosen.
struct Placed {
  Object object;
  glm::dvec3 position;
  bool collapsed;  // at rest; such an object is kept only if it moves
};

/// Also lists the objects that move, and how they bend, in the scene's motion.
std::vector<Placed> place_objects(const tinygltf::Model& model, const gltf::Nodes& nodes,
                                  gltf::Materials& materials, Scene& scene) {
  gltf::Meshes meshes(model, scene);
  gltf::Deformations deformations(model, scene.motion);
  gltf::Tally objects(gltf::object_limit);
  std::vector<Placed> placed;
  for (const int node : nodes.shown()) {
    const tinygltf::Node& source = gltf::at(model.nodes, node);
    if (source.mesh < 0) continue;
    const gltf::Carrier carrier = deformations.carrier_of(node);
    const std::vector<gltf::Part> parts = meshes.parts_of(source, carrier.joints);
    if (parts.empty()) continue;
    const std::vector<glm::dmat4> instances = nodes.instances(node);
    objects.add(parts.size() * instances.size());
    for (const gltf::Part& part : parts) {
      const Primitive& primitive = scene.primitives[part.primitive];
      const std::optional<std::uint32_t> deformation = deformations.add(carrier, *part.source);
      for (const glm::dmat4& instance : instances) {
        const Mover mover{static_cast<std::uint32_t>(placed.size()), carrier.node, carrier.skin,
                          instance};
        const glm::dmat4 transform = mover.transform(carrier.transform);
        Object object{glm::dmat4(glm::dmat3(transform)), part.primitive, 0, deformation};
        const bool collapsed = object.collapses(primitive.bounds, primitive.topology);
        if (carrier.moves || deformation) {
          scene.motion.movers.push_back(mover);
        } else if (collapsed) {
          continue;
        }
        if (!collapsed && !is_within_reach(primitive.bounds, transform)) {
          gltf::refuse("nodes[{}] puts its mesh more than {:g} from the origin", node,
                       longest_reach);
        }
        object.material = materials.index_of(part.source->material);
        placed.push_back({object, transform[3], collapsed});
      }
    }
  }
  return placed;
}

/// The file's origin, or the middle of a scene that lies so far from it that floats would blur it.
glm::dvec3 choose_origin(const Scene& scene, const std::vector<Placed>& placed) {
  glm::dvec3 low(std::numeric_limits<double>::max());
  glm::dvec3 high = -low;
  for (const auto& [object, position, collapsed] : placed) {
    if (collapsed) continue;
    const Bounds box = scene.primitives[object.primitive].bounds.transformed(object.transform);
    low = min(low, position + glm::dvec3(box.low));
    high = max(high, position + glm::dvec3(box.high));
  }
  if (low.x > high.x) return glm::dvec3(0);
  const glm::dvec3 middle = (low + high) / 2.0;
  return length(middle) > 64 * distance(low, high) ? middle : glm::dvec3(0);
}

void add_objects(std::vector<Placed> placed, Scene& scene) {
  Motion& motion = scene.motion;
  motion.origin = choose_origin(scene, placed);
  auto mover = motion.movers.begin();
  for (auto& [object, position, collapsed] : placed) {
    object.transform[3] = glm::vec4(position - motion.origin, 1);
    if (mover != motion.movers.end() && mover->object == scene.objects.size()) {
      scene.objects.push_back(object);
      ++mover;
    } else {
      scene.add_object(object);
    }
  }
  motion.still_bounds = scene.bounds;
}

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
  const tinygltf::Model model = gltf::read_document(file, files);
  const gltf::Nodes nodes(model);
  Scene scene;
  scene.lens = gltf::read_lens(model, nodes.shown(), selection.camera);
  scene.motion.hierarchy = nodes.hierarchy();
  gltf::read_animations(model, selection.animation, scene.motion);
  scene.motion.moving_nodes = nodes.moved_by(scene.motion.tracks);
  gltf::Materials materials(model, files, scene);
  add_objects(place_objects(model, nodes, materials, scene), scene);
  scene.bounds = swept_bounds(scene);
  gltf::read_lights(model, nodes.shown(), scene);
  return {std::move(scene), catalogue_of(model, nodes, materials)};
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
