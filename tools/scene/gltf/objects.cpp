#include "scene/gltf/objects.hpp"

#include <limits>
#include <vector>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "scene/gltf/deformations.hpp"
#include "scene/gltf/limits.hpp"
#include "scene/gltf/meshes.hpp"
#include "scene/pose.hpp"

namespace ferry::tool::scene::gltf {
namespace {

/// An object whose translation is kept apart, in double, until the scene's origin is chosen.
struct Placed {
  Object object;
  glm::dvec3 position;
  bool collapsed;  // at rest; such an object is kept only if it moves
};

/// Also lists the objects that move, and how they bend, in the scene's motion.
std::vector<Placed> place_objects(const tinygltf::Model& model, const Nodes& nodes,
                                  const Census& census, Materials& materials, Scene& scene) {
  Meshes meshes(model, census, scene);
  Deformations deformations(model, scene.motion);
  // All of them first, since each counts towards the limits of what bends.
  std::vector<Carrier> carriers;
  for (const int node : nodes.shown()) {
    if (at(model.nodes, node).mesh >= 0) carriers.push_back(deformations.carrier_of(node));
  }
  std::vector<Placed> placed;
  for (const Carrier& carrier : carriers) {
    const auto node = static_cast<int>(carrier.node);
    const std::vector<Part>& parts = meshes.parts_of(node, carrier.joints);
    if (parts.empty()) continue;
    const std::vector<glm::dmat4> instances = nodes.instances(node);
    for (const Part& part : parts) {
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
          refuse("nodes[{}] puts its mesh more than {:g} from the origin", node, longest_reach);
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

}  // namespace

void add_objects(const tinygltf::Model& model, const Nodes& nodes, const Census& census,
                 Materials& materials, Scene& scene) {
  std::vector<Placed> placed = place_objects(model, nodes, census, materials, scene);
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

}  // namespace ferry::tool::scene::gltf
