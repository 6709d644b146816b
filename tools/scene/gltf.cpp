#include "scene/gltf.hpp"

#include <algorithm>
#include <limits>
#include <string>
#include <vector>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>

#include "scene/gltf/document.hpp"
#include "scene/gltf/limits.hpp"
#include "scene/gltf/materials.hpp"
#include "scene/gltf/meshes.hpp"
#include "scene/gltf/nodes.hpp"

namespace ferry::tool::scene {
namespace {

/// Squares of distances must fit a float. The comparison also fails for what is not a number.
void check_reach(const Bounds& bounds, const glm::mat4& transform, int node) {
  constexpr float farthest = 1e15F;
  for (const glm::vec3& corner : bounds.corners()) {
    if (!all(lessThanEqual(abs(transform * glm::vec4(corner, 1)), glm::vec4(farthest)))) {
      gltf::refuse("nodes[{}] puts its mesh more than {} from the origin", node, farthest);
    }
  }
}

/// An object whose translation is kept apart, in double, until the scene's origin is chosen.
struct Placed {
  Object object;
  glm::dvec3 position;
};

std::vector<Placed> place_objects(const tinygltf::Model& model, gltf::Files& files, Scene& scene) {
  const gltf::Nodes nodes(model);
  gltf::Meshes meshes(model, scene);
  gltf::Materials materials(model, files, scene);
  std::vector<Placed> placed;
  std::uint64_t count = 0;
  for (const int node : nodes.shown()) {
    const tinygltf::Node& source = gltf::at(model.nodes, node);
    if (source.mesh < 0) continue;
    const std::vector<gltf::Part> parts = meshes.parts_of(source, nodes.joints(node));
    if (parts.empty()) continue;
    const std::vector<glm::dmat4> placements = nodes.placements(node);
    gltf::object_limit.check(count += parts.size() * placements.size());
    for (const gltf::Part& part : parts) {
      for (const glm::dmat4& transform : placements) {
        Object object{glm::dmat4(glm::dmat3(transform)), part.primitive};
        if (scene.is_collapsed(object)) continue;
        check_reach(scene.primitives[part.primitive].bounds, transform, node);
        object.material = materials.index_of(part.material);
        placed.push_back({object, transform[3]});
      }
    }
  }
  return placed;
}

/// The file's origin, or the middle of a scene that lies so far from it that floats would blur it.
glm::dvec3 choose_origin(const Scene& scene, const std::vector<Placed>& placed) {
  if (placed.empty()) return glm::dvec3(0);
  glm::dvec3 low(std::numeric_limits<double>::max());
  glm::dvec3 high = -low;
  for (const auto& [object, position] : placed) {
    const Bounds box = scene.primitives[object.primitive].bounds.transformed(object.transform);
    low = min(low, position + glm::dvec3(box.low));
    high = max(high, position + glm::dvec3(box.high));
  }
  const glm::dvec3 middle = (low + high) / 2.0;
  return length(middle) > 64 * distance(low, high) ? middle : glm::dvec3(0);
}

Scene convert(const std::filesystem::path& file) {
  gltf::Files files(file.parent_path());
  Scene scene;
  std::vector<Placed> placed = place_objects(gltf::read_document(file, files), files, scene);
  const glm::dvec3 origin = choose_origin(scene, placed);
  for (auto& [object, position] : placed) {
    object.transform[3] = glm::vec4(position - origin, 1);
    scene.add_object(object);
  }
  return scene;
}

/// Messages quote the file, whose bytes may be no text, or break the line or steer the terminal.
std::string printable(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  return gltf::as_valid_utf8(text);
}

}  // namespace

Scene load_gltf(const std::filesystem::path& file) {
  try {
    return convert(file);
  } catch (const std::bad_alloc&) {
    throw std::runtime_error(printable(file.string() + ": there is not enough memory to load it"));
  } catch (const std::exception& error) {
    throw std::runtime_error(printable(file.string() + ": " + error.what()));
  }
}

}  // namespace ferry::tool::scene
