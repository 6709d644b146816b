#include "scene/gltf.hpp"

#include <algorithm>
#include <string>

#include <glm/common.hpp>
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

Scene convert(const tinygltf::Model& model) {
  Scene scene;
  const gltf::Nodes nodes(model);
  gltf::Meshes meshes(model, scene);
  gltf::Materials materials(model, scene);
  for (const int node : nodes.shown()) {
    const tinygltf::Node& source = gltf::at(model.nodes, node);
    if (source.mesh < 0) continue;
    const std::vector<gltf::Part> parts = meshes.parts_of(source, nodes.joints(node));
    if (parts.empty()) continue;
    const std::vector<glm::mat4> placements = nodes.placements(node);
    gltf::object_limit.check(scene.objects.size() + parts.size() * placements.size());
    for (const gltf::Part& part : parts) {
      const std::uint32_t material = materials.index_of(part.material);
      for (const glm::mat4& transform : placements) {
        check_reach(scene.primitives[part.primitive].bounds, transform, node);
        scene.add_object({transform, part.primitive, material});
      }
    }
  }
  return scene;
}

/// Messages quote the file, whose text must not break the line or steer the terminal.
std::string printable(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  return text;
}

}  // namespace

Scene load_gltf(const std::filesystem::path& file) {
  try {
    return convert(gltf::read_document(file));
  } catch (const std::bad_alloc&) {
    throw std::runtime_error(printable(file.string() + ": there is not enough memory to load it"));
  } catch (const std::exception& error) {
    throw std::runtime_error(printable(file.string() + ": " + error.what()));
  }
}

}  // namespace ferry::tool::scene
