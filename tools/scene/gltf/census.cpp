#include "scene/gltf/census.hpp"

#include <set>

#include "scene/gltf/limits.hpp"
#include "scene/gltf/materials.hpp"
#include "scene/gltf/meshes.hpp"

namespace ferry::tool::scene::gltf {
namespace {

class Census {
 public:
  explicit Census(const tinygltf::Model& model) : model_(model) {}

  void add(const tinygltf::Node& node, std::uint64_t instances) {
    const tinygltf::Mesh& mesh = at(model_.meshes, node.mesh);
    const bool is_skinned = node.skin >= 0;
    const bool is_new = is_skinned || !node.weights.empty() || meshes_.insert(node.mesh).second;
    const std::size_t weights = (node.weights.empty() ? mesh.weights : node.weights).size();
    for (const tinygltf::Primitive& primitive : mesh.primitives) {
      if (!primitive.attributes.contains("POSITION")) continue;
      const std::uint64_t indices = listed_index_count(model_, primitive);
      if (is_new) {
        add_vertices(primitive, weights, is_skinned);
        indices_.add(indices);
        if (is_faceted(primitive)) vertices_.add(indices);
      }
      if (indices == 0) continue;
      objects_.add(instances);
      drawn_.add(indices * instances);
    }
  }

 private:
  void add_vertices(const tinygltf::Primitive& primitive, std::uint64_t weights, bool is_skinned) {
    const UvSources uvs = uv_sources_of(model_, primitive.material);
    if (is_skinned || weights != 0 || sources_.insert({primitive.attributes, uvs}).second) {
      const std::uint64_t count = vertex_count_of(model_, primitive);
      vertices_.add(count);
      displacements_.add(count * weights);
      if (is_skinned) influences_.add(count * 4 * joint_sets_of(primitive));
    }
  }

  const tinygltf::Model& model_;
  std::set<int> meshes_;
  std::set<VertexSource> sources_;
  Tally vertices_{vertex_limit};
  Tally indices_{index_limit};
  Tally displacements_{morph_limit};
  Tally influences_{influence_limit};
  Tally objects_{object_limit};
  Tally drawn_{drawn_limit};
};

}  // namespace

void check_geometry_limits(const tinygltf::Model& model, const Nodes& nodes) {
  Census census(model);
  for (const int node : nodes.shown()) {
    const tinygltf::Node& source = at(model.nodes, node);
    if (source.mesh >= 0) census.add(source, nodes.instance_count(node));
  }
}

}  // namespace ferry::tool::scene::gltf
