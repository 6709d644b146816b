#include "scene/gltf/vertices.hpp"

#include <map>
#include <string>

#include "scene/gltf/accessor.hpp"
#include "scene/gltf/limits.hpp"

namespace ferry::tool::scene::gltf {
namespace {

constexpr int vec2 = TINYGLTF_TYPE_VEC2;
constexpr int vec3 = TINYGLTF_TYPE_VEC3;
constexpr int vec4 = TINYGLTF_TYPE_VEC4;

using Attributes = std::map<std::string, int>;

/// Reads attributes that have one element per vertex. An absent one is empty.
struct AttributeReader {
  const tinygltf::Model& model;
  const tinygltf::Primitive& primitive;
  std::span<const double> morph_weights;
  std::size_t count;

  [[nodiscard]] std::vector<glm::vec4> plain(const Attributes& attributes, const std::string& name,
                                             std::initializer_list<int> types) const {
    const auto found = attributes.find(name);
    if (found == attributes.end()) return {};
    require_count(model, found->second, name, count);
    return read_vectors(model, found->second, name, types);
  }

  [[nodiscard]] std::vector<glm::vec4> morphed(const std::string& name,
                                               std::initializer_list<int> types) const {
    std::vector<glm::vec4> values = plain(primitive.attributes, name, types);
    for (std::size_t t = 0; t < morph_weights.size() && !values.empty(); ++t) {
      if (morph_weights[t] == 0) continue;
      const Attributes& target = primitive.targets[t];
      const auto moves =
          name == "TANGENT" ? plain(target, name, {vec3}) : plain(target, name, types);
      if (moves.empty()) continue;
      glm::vec4 weight(static_cast<float>(morph_weights[t]));
      if (at(model.accessors, target.at(name)).type != vec4) weight.w = 0;
      for (std::size_t i = 0; i < count; ++i) values[i] += weight * moves[i];
    }
    return values;
  }
};

template <class T>
void assign(std::vector<Vertex>& vertices, T Vertex::*member,
            const std::vector<glm::vec4>& values) {
  for (std::size_t i = 0; i < values.size(); ++i) vertices[i].*member = T(values[i]);
}

/// For each vertex, the weighted sum of its joints.
std::vector<glm::mat4> blend_joints(const AttributeReader& read,
                                    std::span<const glm::mat4> joints) {
  const Attributes& attributes = read.primitive.attributes;
  std::vector<glm::mat4> blends(read.count, glm::mat4(0));
  for (int set = 0; set == 0 || attributes.contains(fmt::format("JOINTS_{}", set)); ++set) {
    const auto indices = read.plain(attributes, fmt::format("JOINTS_{}", set), {vec4});
    const auto weights = read.plain(attributes, fmt::format("WEIGHTS_{}", set), {vec4});
    if (indices.size() != read.count || weights.size() != read.count) {
      refuse("a skinned mesh lacks JOINTS_{0} or WEIGHTS_{0}", set);
    }
    for (std::size_t i = 0; i < read.count; ++i) {
      for (int c = 0; c < 4; ++c) {
        const float joint = indices[i][c];
        if (weights[i][c] == 0) continue;
        if (joint < 0 || joint >= static_cast<float>(joints.size())) {
          refuse("a vertex uses joint {}, but its skin has {}", joint, joints.size());
        }
        blends[i] += weights[i][c] * joints[static_cast<std::size_t>(joint)];
      }
    }
  }
  return blends;
}

void skin(std::vector<Vertex>& vertices, const std::vector<glm::mat4>& blends) {
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    const float total_weight = blends[i][3][3];
    if (total_weight == 0) continue;
    const Object bone{.transform = blends[i] / total_weight};
    Vertex& vertex = vertices[i];
    vertex.position = bone.transform * glm::vec4(vertex.position, 1);
    vertex.normal = bone.normal_transform() * vertex.normal;
    vertex.tangent = {glm::mat3(bone.transform) * glm::vec3(vertex.tangent),
                      bone.mirrored() ? -vertex.tangent.w : vertex.tangent.w};
  }
}

}  // namespace

std::vector<Vertex> read_vertices(const tinygltf::Model& model,
                                  const tinygltf::Primitive& primitive, const Pose& pose,
                                  UvSources uvs) {
  const std::size_t count = at(model.accessors, primitive.attributes.at("POSITION")).count;
  const auto weights = primitive.targets.empty() ? std::span<const double>() : pose.morph_weights;
  if (!weights.empty() && weights.size() != primitive.targets.size()) {
    refuse("a mesh has {} morph targets but {} weights", primitive.targets.size(), weights.size());
  }
  morph_limit.check(count * weights.size());

  const AttributeReader read{model, primitive, weights, count};
  const std::vector<glm::vec4> positions = read.morphed("POSITION", {vec3});
  std::vector<Vertex> vertices(count);
  assign(vertices, &Vertex::position, positions);
  if (primitive.attributes.contains("NORMAL")) {  // without normals, glTF ignores tangents
    assign(vertices, &Vertex::normal, read.morphed("NORMAL", {vec3}));
    assign(vertices, &Vertex::tangent, read.morphed("TANGENT", {vec4}));
  }
  assign(vertices, &Vertex::uv0, read.morphed(fmt::format("TEXCOORD_{}", uvs.first), {vec2}));
  assign(vertices, &Vertex::uv1, read.morphed(fmt::format("TEXCOORD_{}", uvs.second), {vec2}));
  assign(vertices, &Vertex::color, read.morphed("COLOR_0", {vec3, vec4}));
  if (!pose.joints.empty()) skin(vertices, blend_joints(read, pose.joints));
  return vertices;
}

}  // namespace ferry::tool::scene::gltf
