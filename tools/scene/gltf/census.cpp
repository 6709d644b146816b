#include "scene/gltf/census.hpp"

#include <string>
#include <tuple>

#include "scene/gltf/draco.hpp"
#include "scene/gltf/limits.hpp"
#include "scene/gltf/materials.hpp"
#include "scene/gltf/meshes.hpp"

namespace ferry::tool::scene::gltf {
namespace {

class CensusTaker {
 public:
  CensusTaker(const tinygltf::Model& model, Census& census) : model_(model), census_(census) {}

  void add_node(int node, std::uint64_t instances) {
    const std::size_t mesh = census_.mesh_of_node[node] = mesh_of(at(model_.nodes, node));
    for (const Census::Primitive& primitive : census_.meshes[mesh]) {
      const std::uint64_t indices = listed_index_count(model_, *primitive.source);
      if (indices == 0) continue;
      objects_.add(instances);
      drawn_.add(indices * instances);
    }
  }

 private:
  /// A primitive's attributes, the sets of UVs that its material reads, and its Draco data.
  using VertexSource = std::tuple<std::map<std::string, int>, UvSources, int>;

  std::size_t mesh_of(const tinygltf::Node& node) {
    const std::size_t next = census_.meshes.size();
    if (node.skin < 0 && node.weights.empty()) {
      const auto [entry, is_new] = shared_meshes_.try_emplace(node.mesh, next);
      if (!is_new) return entry->second;
    }
    std::vector<Census::Primitive>& primitives = census_.meshes.emplace_back();
    for (const tinygltf::Primitive& primitive : at(model_.meshes, node.mesh).primitives) {
      if (!primitive.attributes.contains("POSITION")) continue;
      primitives.push_back({&primitive, vertex_set_of(primitive, node)});
      const std::uint64_t indices = listed_index_count(model_, primitive);
      indices_.add(indices);
      if (is_faceted(primitive)) vertices_.add(indices);
    }
    return next;
  }

  std::size_t vertex_set_of(const tinygltf::Primitive& primitive, const tinygltf::Node& node) {
    const std::uint64_t weights = morph_weights_of(model_, node).size();
    if (node.skin < 0 && weights == 0) {
      const auto [entry, is_new] = shared_vertices_.try_emplace(
          {primitive.attributes, uv_sources_of(model_, primitive.material),
           draco_view_of(primitive)},
          census_.vertex_sets);
      if (!is_new) return entry->second;
    }
    const std::uint64_t count = vertex_count_of(model_, primitive);
    vertices_.add(count);
    displacements_.add(count * weights);
    if (node.skin >= 0) influences_.add(count * 4 * joint_sets_of(primitive));
    return census_.vertex_sets++;
  }

  const tinygltf::Model& model_;
  Census& census_;
  std::map<int, std::size_t> shared_meshes_;
  std::map<VertexSource, std::size_t> shared_vertices_;
  Tally vertices_{vertex_limit};
  Tally indices_{index_limit};
  Tally displacements_{morph_limit};
  Tally influences_{influence_limit};
  Tally objects_{object_limit};
  Tally drawn_{drawn_limit};
};

}  // namespace

Census take_census(const tinygltf::Model& model, const Nodes& nodes) {
  Census census;
  CensusTaker taker(model, census);
  for (const int node : nodes.shown()) {
    if (at(model.nodes, node).mesh >= 0) taker.add_node(node, nodes.instance_count(node));
  }
  return census;
}

}  // namespace ferry::tool::scene::gltf
