#include "scene/gltf/nodes.hpp"

#include <algorithm>
#include <set>

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "scene/gltf/accessor.hpp"
#include "scene/gltf/limits.hpp"

namespace ferry::tool::scene::gltf {
namespace {

constexpr int no_parent = -1;
constexpr glm::dvec4 no_rotation{0, 0, 0, 1};

glm::dmat4 compose(const glm::dvec3& translation, const glm::dvec4& rotation,
                   const glm::dvec3& scale) {
  const glm::dquat turn =
      glm::normalize(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z));
  return glm::scale(glm::translate(glm::dmat4(1), translation) * glm::mat4_cast(turn), scale);
}

glm::dvec4 vector_or(const std::vector<double>& numbers, glm::dvec4 fallback) {
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    fallback[static_cast<int>(i)] = numbers[i];
  }
  return fallback;
}

glm::dmat4 local_transform(const tinygltf::Node& node) {
  if (!node.matrix.empty()) return glm::make_mat4(node.matrix.data());
  return compose(vector_or(node.translation, glm::dvec4(0)), vector_or(node.rotation, no_rotation),
                 vector_or(node.scale, glm::dvec4(1)));
}

/// EXT_mesh_gpu_instancing: each instance's transform within its node.
std::vector<glm::dmat4> instances(const tinygltf::Model& model, const tinygltf::Value& extension) {
  if (!extension.Has("attributes")) refuse("an instanced node has no attributes");
  const tinygltf::Value& attributes = extension.Get("attributes");
  const std::size_t count =
      at(model.accessors, attributes.Get(attributes.Keys().front()).GetNumberAsInt()).count;
  object_limit.check(count);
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
    transforms[i] = compose(translations[i], rotations[i], scales[i]);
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

Nodes::Nodes(const tinygltf::Model& model)
    : model_(model), parents_(parents_of(model)), world_(model.nodes.size()) {
  std::vector<bool> rooted(world_.size());
  for (const int node : with_descendants(roots())) {
    const auto i = static_cast<std::size_t>(node);
    const glm::dmat4 local = local_transform(model.nodes[i]);
    world_[i] = parents_[i] == no_parent ? local : at(world_, parents_[i]) * local;
    rooted[i] = true;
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

std::vector<glm::dmat4> Nodes::placements(int node) const {
  const tinygltf::Node& source = at(model_.nodes, node);
  std::vector<glm::dmat4> transforms{glm::dmat4(1)};
  if (const auto instancing = source.extensions.find("EXT_mesh_gpu_instancing");
      instancing != source.extensions.end()) {
    transforms = instances(model_, instancing->second);
  }
  // A skinned mesh follows its joints, and not its node.
  for (glm::dmat4& transform : transforms) {
    transform = source.skin < 0 ? at(world_, node) * transform
                                : glm::translate(transform, anchor_of(source.skin));
  }
  return transforms;
}

std::vector<glm::mat4> Nodes::joints(int node) const {
  const int index = at(model_.nodes, node).skin;
  if (index < 0) return {};
  const tinygltf::Skin& skin = at(model_.skins, index);
  const glm::dmat4 to_anchor = glm::translate(glm::dmat4(1), -anchor_of(index));
  std::vector<glm::mat4> matrices(skin.joints.size(), glm::mat4(1));
  if (skin.inverseBindMatrices >= 0) {
    const std::size_t count = at(model_.accessors, skin.inverseBindMatrices).count;
    object_limit.check(count);
    if (count < skin.joints.size()) {
      refuse("skins[{}] has {} joints but {} inverseBindMatrices", index, matrices.size(), count);
    }
    matrices = read_matrices(model_, skin.inverseBindMatrices, "inverseBindMatrices");
    matrices.resize(skin.joints.size());
  }
  for (std::size_t i = 0; i < matrices.size(); ++i) {
    matrices[i] = to_anchor * at(world_, skin.joints[i]) * glm::dmat4(matrices[i]);
  }
  return matrices;
}

/// Skinned vertices are floats, so they count from a point near them: the skin's first joint.
glm::dvec3 Nodes::anchor_of(int skin) const {
  const std::vector<int>& joints = at(model_.skins, skin).joints;
  if (joints.empty()) refuse("skins[{}] has no joints", skin);
  return at(world_, joints.front())[3];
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
