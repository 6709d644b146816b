#include "scene/gltf/nodes.hpp"

#include <algorithm>
#include <set>

#include <glm/gtc/type_ptr.hpp>

#include "scene/gltf/accessor.hpp"
#include "scene/gltf/limits.hpp"

namespace ferry::tool::scene::gltf {
namespace {

constexpr int no_parent = -1;
constexpr glm::dvec4 no_rotation{0, 0, 0, 1};

glm::dvec4 vector_or(const std::vector<double>& numbers, glm::dvec4 fallback) {
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    fallback[static_cast<int>(i)] = numbers[i];
  }
  return fallback;
}

Node node_of(const tinygltf::Node& source, int parent) {
  Node node{.parts = {vector_or(source.translation, glm::dvec4(0)),
                      vector_or(source.rotation, no_rotation),
                      vector_or(source.scale, glm::dvec4(1))}};
  if (parent != no_parent) node.parent = static_cast<std::uint32_t>(parent);
  if (!source.matrix.empty()) node.matrix = glm::make_mat4(source.matrix.data());
  return node;
}

/// The attributes of EXT_mesh_gpu_instancing, or null if the node is not instanced.
const tinygltf::Value* instancing_of(const tinygltf::Node& node) {
  const auto extension = node.extensions.find("EXT_mesh_gpu_instancing");
  if (extension == node.extensions.end()) return nullptr;
  if (!extension->second.Has("attributes")) refuse("an instanced node has no attributes");
  return &extension->second.Get("attributes");
}

/// Each instance's transform within its node.
std::vector<glm::dmat4> read_instances(const tinygltf::Model& model,
                                       const tinygltf::Value& attributes, std::size_t count) {
  const auto read = [&](const char* name, int type, const glm::vec4& fallback) {
    if (!attributes.Has(name)) return std::vector<glm::vec4>(count, fallback);
    const int accessor = attributes.Get(name).GetNumberAsInt();
    require_count(model, accessor, name, count);
    return read_vectors(model, accessor, name, {type});
  };
  const auto translations = read("TRANSLATION", TINYGLTF_TYPE_VEC3, glm::vec4(0));
  const auto rotations = read("ROTATION", TINYGLTF_TYPE_VEC4, no_rotation);
  const auto scales = read("SCALE", TINYGLTF_TYPE_VEC3, glm::vec4(1));

  std::vector<glm::dmat4> transforms(count);
  for (std::size_t i = 0; i < count; ++i) {
    transforms[i] = Trs{translations[i], rotations[i], scales[i]}.matrix();
  }
  return transforms;
}

std::vector<int> parents_of(const tinygltf::Model& model) {
  std::vector<int> parents(model.nodes.size(), no_parent);
  for (std::size_t node = 0; node < parents.size(); ++node) {
    for (const int child : model.nodes[node].children) {
      int& parent = parents[static_cast<std::size_t>(child)];
      if (parent != no_parent) {
        refuse(
            "nodes[{}] is a child of both nodes[{}] and nodes[{}], which makes a cycle or a "
            "shared branch",
            child, parent, node);
      }
      parent = static_cast<int>(node);
    }
  }
  return parents;
}

}  // namespace

Nodes::Nodes(const tinygltf::Model& model) : model_(model), parents_(parents_of(model)) {
  for (std::size_t i = 0; i < parents_.size(); ++i) {
    hierarchy_.nodes.push_back(node_of(model.nodes[i], parents_[i]));
  }
  std::vector<bool> rooted(parents_.size());
  for (const int node : with_descendants(roots())) {
    hierarchy_.place(static_cast<std::uint32_t>(node));
    rooted[static_cast<std::size_t>(node)] = true;
  }
  if (const auto stray = std::find(rooted.begin(), rooted.end(), false); stray != rooted.end()) {
    refuse("the ancestors of nodes[{}] form a cycle", stray - rooted.begin());
  }
}

std::vector<int> Nodes::shown() const {
  if (model_.scenes.empty()) return with_descendants(roots());
  const int scene = std::max(model_.defaultScene, 0);
  const std::vector<int>& listed = at(model_.scenes, scene).nodes;
  std::set<int> seen;
  for (const int node : listed) {
    if (at(parents_, node) != no_parent) {
      refuse("scenes[{}] has nodes[{}] as a root, but it is a child of nodes[{}]", scene, node,
             at(parents_, node));
    }
    if (!seen.insert(node).second) refuse("scenes[{}] lists nodes[{}] twice", scene, node);
  }
  return with_descendants(listed);
}

std::size_t Nodes::instance_count(int node) const {
  const tinygltf::Value* attributes = instancing_of(at(model_.nodes, node));
  if (attributes == nullptr) return 1;
  return at(model_.accessors, attributes->Get(attributes->Keys().front()).GetNumberAsInt()).count;
}

std::vector<glm::dmat4> Nodes::instances(int node) const {
  const tinygltf::Value* attributes = instancing_of(at(model_.nodes, node));
  if (attributes == nullptr) return {glm::dmat4(1)};
  return read_instances(model_, *attributes, instance_count(node));
}

std::vector<std::uint32_t> Nodes::moved_by(std::span<const Track> tracks) const {
  std::vector<bool> moves(parents_.size());
  for (const Track& track : tracks) {
    if (track.property != Property::weights) moves[track.node] = true;
  }
  std::vector<std::uint32_t> moved;
  for (const int index : with_descendants(roots())) {
    const auto node = static_cast<std::uint32_t>(index);
    const std::optional<std::uint32_t> parent = hierarchy_.nodes[node].parent;
    if (parent && moves[*parent]) moves[node] = true;
    if (moves[node]) moved.push_back(node);
  }
  return moved;
}

std::vector<int> Nodes::roots() const {
  std::vector<int> roots;
  for (std::size_t node = 0; node < parents_.size(); ++node) {
    if (parents_[node] == no_parent) roots.push_back(static_cast<int>(node));
  }
  return roots;
}

/// Parents come before their children. It does not recurse, so a hierarchy may be of any depth.
std::vector<int> Nodes::with_descendants(std::vector<int> nodes) const {
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const std::vector<int>& children = at(model_.nodes, nodes[i]).children;
    nodes.insert(nodes.end(), children.begin(), children.end());
  }
  return nodes;
}

}  // namespace ferry::tool::scene::gltf
