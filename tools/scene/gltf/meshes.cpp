#include "scene/gltf/meshes.hpp"

#include <numeric>

#include <glm/geometric.hpp>

#include "scene/gltf/accessor.hpp"
#include "scene/gltf/limits.hpp"
#include "scene/gltf/materials.hpp"

namespace ferry::tool::scene::gltf {
namespace {

using Indices = std::vector<std::uint32_t>;

Topology topology_of(int mode) {
  if (mode > TINYGLTF_MODE_TRIANGLE_FAN) refuse("a primitive has the unknown mode {}", mode);
  if (mode == TINYGLTF_MODE_POINTS) return Topology::points;
  return mode < TINYGLTF_MODE_TRIANGLES ? Topology::lines : Topology::triangles;
}

Indices stored_indices(const tinygltf::Model& model, const tinygltf::Primitive& primitive,
                       std::size_t vertex_count) {
  if (primitive.indices < 0) {
    Indices indices(vertex_count);
    std::iota(indices.begin(), indices.end(), 0U);
    return indices;
  }
  Indices indices = read_indices(model, primitive.indices);
  for (const std::uint32_t index : indices) {
    if (index >= vertex_count) {
      refuse("accessors[{}] (indices) holds {}, but its primitive has {} vertices",
             primitive.indices, index, vertex_count);
    }
  }
  return indices;
}

/// Unrolls strips, fans and loops, keeping the winding.
Indices as_list(Indices in, int mode) {
  const std::size_t count = in.size();
  Indices list;
  switch (mode) {
    case TINYGLTF_MODE_LINE_LOOP:
    case TINYGLTF_MODE_LINE_STRIP:
      if (mode == TINYGLTF_MODE_LINE_LOOP && count > 1) in.push_back(in.front());
      for (std::size_t i = 1; i < in.size(); ++i) list.insert(list.end(), {in[i - 1], in[i]});
      return list;
    case TINYGLTF_MODE_TRIANGLE_STRIP:
      for (std::size_t i = 0; i + 2 < count; ++i) {
        list.insert(list.end(), {in[i], in[i + 1 + i % 2], in[i + 2 - i % 2]});
      }
      return list;
    case TINYGLTF_MODE_TRIANGLE_FAN:
      for (std::size_t i = 2; i < count; ++i) list.insert(list.end(), {in[i - 1], in[i], in[0]});
      return list;
    case TINYGLTF_MODE_LINE:
      if (count % 2 != 0) refuse("a list of lines has {} vertices, which is odd", count);
      return in;
    case TINYGLTF_MODE_TRIANGLES:
      if (count % 3 != 0) refuse("a list of triangles has {} vertices, not a multiple of 3", count);
      return in;
    default:
      return in;
  }
}

}  // namespace

Indices list_indices(const tinygltf::Model& model, const tinygltf::Primitive& primitive) {
  return as_list(stored_indices(model, primitive, vertex_count_of(model, primitive)),
                 primitive.mode);
}

std::uint64_t listed_index_count(const tinygltf::Model& model,
                                 const tinygltf::Primitive& primitive) {
  const std::uint64_t stored = primitive.indices < 0 ? vertex_count_of(model, primitive)
                                                     : at(model.accessors, primitive.indices).count;
  switch (primitive.mode) {
    case TINYGLTF_MODE_LINE_LOOP:
      return stored < 2 ? 0 : 2 * stored;
    case TINYGLTF_MODE_LINE_STRIP:
      return stored < 2 ? 0 : 2 * (stored - 1);
    case TINYGLTF_MODE_TRIANGLE_STRIP:
    case TINYGLTF_MODE_TRIANGLE_FAN:
      return stored < 3 ? 0 : 3 * (stored - 2);
    default:
      return stored;
  }
}

bool is_faceted(const tinygltf::Primitive& primitive) {
  return topology_of(primitive.mode) == Topology::triangles &&
         !primitive.attributes.contains("NORMAL");
}

std::span<const double> morph_weights_of(const tinygltf::Model& model, const tinygltf::Node& node) {
  return node.weights.empty() ? at(model.meshes, node.mesh).weights : node.weights;
}

const std::vector<Part>& Meshes::parts_of(int node, std::span<const glm::mat4> joints) {
  const std::size_t mesh = census_.mesh_of_node.at(node);
  std::optional<std::vector<Part>>& parts = parts_[mesh];
  if (parts) return *parts;
  parts.emplace();
  const Bend bend{morph_weights_of(model_, at(model_.nodes, node)), joints};
  for (const Census::Primitive& primitive : census_.meshes[mesh]) {
    if (const auto added = add_primitive(primitive, bend))
      parts->push_back({*added, primitive.source});
  }
  return *parts;
}

std::optional<std::uint32_t> Meshes::add_primitive(const Census::Primitive& counted,
                                                   const Bend& bend) {
  const tinygltf::Primitive& primitive = *counted.source;
  const Topology topology = topology_of(primitive.mode);
  std::uint32_t first_vertex = vertices_of(counted, bend);
  Indices indices = list_indices(model_, primitive);
  if (indices.empty()) return std::nullopt;

  if (is_faceted(primitive)) first_vertex = add_flat_shaded(first_vertex, indices);
  return scene_.add_primitive(topology, first_vertex, indices);
}

std::uint32_t Meshes::vertices_of(const Census::Primitive& counted, const Bend& bend) {
  std::optional<std::uint32_t>& first = first_vertices_[counted.vertex_set];
  if (first) return *first;
  first = static_cast<std::uint32_t>(scene_.vertices.size());
  const std::vector<Vertex> vertices =
      read_vertices(model_, *counted.source, bend, uv_sources_of(model_, counted.source->material));
  scene_.vertices.insert(scene_.vertices.end(), vertices.begin(), vertices.end());
  return *first;
}

/// Gives each triangle vertices of its own, with its normal, and points `indices` at those.
std::uint32_t Meshes::add_flat_shaded(std::uint32_t first_vertex, Indices& indices) {
  std::vector<Vertex>& vertices = scene_.vertices;
  const auto first_flat = static_cast<std::uint32_t>(vertices.size());
  for (std::size_t i = 0; i < indices.size(); i += 3) {
    std::array<Vertex, 3> corners;
    for (std::size_t c = 0; c < 3; ++c) corners[c] = vertices[first_vertex + indices[i + c]];
    const glm::dvec3 across = glm::cross(glm::dvec3(corners[1].position - corners[0].position),
                                         glm::dvec3(corners[2].position - corners[0].position));
    const double area = glm::length(across);
    for (Vertex& corner : corners) {
      corner.normal = area > 0 ? across / area : glm::dvec3(0, 0, 1);
      vertices.push_back(corner);
    }
  }
  std::iota(indices.begin(), indices.end(), 0U);
  return first_flat;
}

}  // namespace ferry::tool::scene::gltf
