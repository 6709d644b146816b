#include "scene/gltf/vertices.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <string>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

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

  /// What a morph target adds to an attribute. Components that it lacks are 0.
  [[nodiscard]] std::vector<glm::vec4> moves(std::size_t target, const std::string& name,
                                             std::initializer_list<int> types) const {
    const Attributes& attributes = primitive.targets[target];
    std::vector<glm::vec4> values = plain(attributes, name, types);
    if (values.empty()) return values;
    const int type = at(model.accessors, attributes.at(name)).type;
    const glm::vec4 stored(1, 1, type != vec2, type == vec4);
    for (glm::vec4& value : values) value *= stored;
    return values;
  }

  [[nodiscard]] std::vector<glm::vec4> morphed(const std::string& name,
                                               std::initializer_list<int> types) const {
    std::vector<glm::vec4> values = plain(primitive.attributes, name, types);
    for (std::size_t t = 0; t < morph_weights.size() && !values.empty(); ++t) {
      if (morph_weights[t] == 0) continue;
      const auto by = name == "TANGENT" ? moves(t, name, {vec3}) : moves(t, name, types);
      const auto weight = static_cast<float>(morph_weights[t]);
      for (std::size_t i = 0; i < by.size(); ++i) values[i] += weight * by[i];
    }
    return values;
  }
};

template <class T>
void assign(std::vector<Vertex>& vertices, T Vertex::*member,
            const std::vector<glm::vec4>& values) {
  for (std::size_t i = 0; i < values.size(); ++i) vertices[i].*member = T(values[i]);
}

/// Something that belongs to a vertex.
template <class T>
using Of = std::pair<std::uint32_t, T>;

/// In the order of the vertices. Each has at least one, and its weights add up to 1.
std::vector<Of<Influence>> read_influences(const AttributeReader& read, std::size_t joint_count) {
  std::vector<Of<Influence>> found;
  std::vector<double> totals(read.count);
  const std::size_t sets = std::max<std::size_t>(joint_sets_of(read.primitive), 1);
  for (std::size_t set = 0; set < sets; ++set) {
    const Attributes& attributes = read.primitive.attributes;
    const auto joints = read.plain(attributes, fmt::format("JOINTS_{}", set), {vec4});
    const auto weights = read.plain(attributes, fmt::format("WEIGHTS_{}", set), {vec4});
    if (joints.size() != read.count || weights.size() != read.count) {
      refuse("a skinned mesh lacks JOINTS_{0} or WEIGHTS_{0}", set);
    }
    for (std::uint32_t i = 0; i < read.count; ++i) {
      for (int c = 0; c < 4; ++c) {
        const float joint = joints[i][c];
        const float weight = weights[i][c];
        // Exporters get the last weight by subtraction, which may leave it just below zero.
        if (weight < -1e-3F)
          refuse("a vertex has the negative weight {} in WEIGHTS_{}", weight, set);
        if (weight <= 0) continue;
        if (joint < 0 || joint >= static_cast<float>(joint_count) || joint != std::floor(joint)) {
          refuse("a vertex uses joint {}, but its skin has {}", joint, joint_count);
        }
        found.push_back({i, {static_cast<std::uint32_t>(joint), weight}});
        totals[i] += weight;
      }
    }
  }
  for (auto& [i, influence] : found) {
    influence.weight = static_cast<float>(influence.weight / totals[i]);
  }
  for (std::uint32_t i = 0; i < read.count; ++i) {
    if (totals[i] == 0) found.push_back({i, {.joint = 0, .weight = 1}});
  }
  std::ranges::stable_sort(found, {}, &Of<Influence>::first);
  return found;
}

/// In the order of the vertices, and without those that are zero. `earlier` count towards the
/// limit.
std::vector<Of<Displacement>> read_displacements(const AttributeReader& read, UvSources uvs,
                                                 std::size_t earlier) {
  std::vector<Of<Displacement>> found;
  const Attributes& base = read.primitive.attributes;
  for (std::uint32_t target = 0; target < read.primitive.targets.size(); ++target) {
    const auto moves_of = [&](const std::string& name, std::initializer_list<int> types) {
      return base.contains(name) ? read.moves(target, name, types) : std::vector<glm::vec4>();
    };
    const auto add = [&](Morphed part, const std::vector<glm::vec4>& moves) {
      for (std::uint32_t i = 0; i < moves.size(); ++i) {
        const glm::vec3 by = part == Morphed::alpha ? glm::vec3(moves[i].w, 0, 0) : moves[i];
        if (by != glm::vec3(0)) found.emplace_back(i, Displacement::of(target, part, by));
      }
      deforming_limit.check(earlier + found.size());
    };
    add(Morphed::position, moves_of("POSITION", {vec3}));
    if (base.contains("NORMAL")) {
      add(Morphed::normal, moves_of("NORMAL", {vec3}));
      add(Morphed::tangent, moves_of("TANGENT", {vec3}));
    }
    add(Morphed::uv0, moves_of(fmt::format("TEXCOORD_{}", uvs.first), {vec2}));
    add(Morphed::uv1, moves_of(fmt::format("TEXCOORD_{}", uvs.second), {vec2}));
    const std::vector<glm::vec4> colors = moves_of("COLOR_0", {vec3, vec4});
    add(Morphed::rgb, colors);
    add(Morphed::alpha, colors);
  }
  std::ranges::stable_sort(found, {}, &Of<Displacement>::first);
  return found;
}

/// Appends `found` to `all`, and tells each vertex where its own are.
template <class T>
void append(const std::vector<Of<T>>& found, std::vector<T>& all, std::span<ShapeVertex> vertices,
            Range ShapeVertex::*member) {
  for (const auto& [vertex, item] : found) {
    Range& range = vertices[vertex].*member;
    if (range.count++ == 0) range.first = static_cast<std::uint32_t>(all.size());
    all.push_back(item);
  }
}

// shaders/deform.comp of the renderer does the same for what is animated.
void skin(std::vector<Vertex>& vertices, const AttributeReader& read,
          std::span<const glm::mat4> joints) {
  std::vector<glm::mat4> blends(vertices.size(), glm::mat4(0));
  for (const auto& [i, influence] : read_influences(read, joints.size())) {
    blends[i] += influence.weight * joints[influence.joint];
  }
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    const Object bone{.transform = blends[i]};
    Vertex& vertex = vertices[i];
    vertex.position = bone.transform * glm::vec4(vertex.position, 1);
    vertex.normal = bone.normal_transform() * vertex.normal;
    vertex.tangent = {glm::mat3(bone.transform) * glm::vec3(vertex.tangent),
                      bone.mirrored() ? -vertex.tangent.w : vertex.tangent.w};
  }
}

glm::vec3 unit_or_zero(const glm::dvec3& vector) {
  return vector == glm::dvec3(0) ? vector : glm::normalize(vector);
}

}  // namespace

std::size_t vertex_count_of(const tinygltf::Model& model, const tinygltf::Primitive& primitive) {
  return at(model.accessors, primitive.attributes.at("POSITION")).count;
}

std::vector<Vertex> read_vertices(const tinygltf::Model& model,
                                  const tinygltf::Primitive& primitive, const Bend& bend,
                                  UvSources uvs) {
  const auto weights = primitive.targets.empty() ? std::span<const double>() : bend.morph_weights;
  if (!weights.empty() && weights.size() != primitive.targets.size()) {
    refuse("a mesh has {} morph targets but {} weights", primitive.targets.size(), weights.size());
  }

  const AttributeReader read{model, primitive, weights, vertex_count_of(model, primitive)};
  const std::vector<glm::vec4> positions = read.morphed("POSITION", {vec3});
  std::vector<Vertex> vertices(read.count);
  assign(vertices, &Vertex::position, positions);
  if (primitive.attributes.contains("NORMAL")) {  // without normals, glTF ignores tangents
    assign(vertices, &Vertex::normal, read.morphed("NORMAL", {vec3}));
    assign(vertices, &Vertex::tangent, read.morphed("TANGENT", {vec4}));
  }
  assign(vertices, &Vertex::uv0, read.morphed(fmt::format("TEXCOORD_{}", uvs.first), {vec2}));
  assign(vertices, &Vertex::uv1, read.morphed(fmt::format("TEXCOORD_{}", uvs.second), {vec2}));
  assign(vertices, &Vertex::color, read.morphed("COLOR_0", {vec3, vec4}));
  if (!bend.joints.empty()) skin(vertices, read, bend.joints);
  if (weights.empty() && bend.joints.empty()) return vertices;
  for (Vertex& vertex : vertices) {
    vertex.normal = unit_or_zero(vertex.normal);
    vertex.tangent = {unit_or_zero(vertex.tangent), vertex.tangent.w};
    vertex.color = glm::clamp(vertex.color, 0.0F, 1.0F);
  }
  return vertices;
}

void read_shape(const tinygltf::Model& model, const tinygltf::Primitive& primitive,
                std::size_t joint_count, UvSources uvs, Motion& motion) {
  const AttributeReader read{model, primitive, {}, vertex_count_of(model, primitive)};
  for (const Vertex& vertex : read_vertices(model, primitive, {}, uvs)) {
    motion.vertices.push_back({vertex});
  }
  const std::span vertices = std::span(motion.vertices).last(read.count);
  if (joint_count != 0) {
    append(read_influences(read, joint_count), motion.influences, vertices,
           &ShapeVertex::influences);
  }
  const std::size_t earlier = motion.influences.size() + motion.displacements.size();
  deforming_limit.check(earlier);
  append(read_displacements(read, uvs, earlier), motion.displacements, vertices,
         &ShapeVertex::displacements);
}

std::size_t joint_sets_of(const tinygltf::Primitive& primitive) {
  std::size_t sets = 0;
  while (primitive.attributes.contains(fmt::format("JOINTS_{}", sets))) ++sets;
  return sets;
}

}  // namespace ferry::tool::scene::gltf
