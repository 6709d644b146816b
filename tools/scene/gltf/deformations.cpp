#include "scene/gltf/deformations.hpp"

#include <algorithm>

#include "scene/gltf/accessor.hpp"
#include "scene/gltf/animations.hpp"
#include "scene/gltf/materials.hpp"
#include "scene/gltf/meshes.hpp"

namespace ferry::tool::scene::gltf {
namespace {

std::uint32_t size_of(const auto& vector) { return static_cast<std::uint32_t>(vector.size()); }

/// Puts a vertex for each index in place of those from `first` on.
void unroll(std::vector<ShapeVertex>& vertices, std::uint32_t first,
            const std::vector<std::uint32_t>& indices) {
  const std::vector<ShapeVertex> shared(vertices.begin() + first, vertices.end());
  vertices.resize(first);
  for (const std::uint32_t index : indices) vertices.push_back(shared[index]);
}

}  // namespace

Deformations::Deformations(const tinygltf::Model& model, Motion& motion)
    : model_(model), motion_(motion), moves_(model.nodes.size()), morphs_(model.nodes.size()) {
  for (const std::uint32_t node : motion.moving_nodes) moves_[node] = true;
  for (const Track& track : motion.tracks) {
    if (track.property != Property::weights) continue;
    morphs_[track.node] = true;
    weights_of(track.node);
  }
}

Carrier Deformations::carrier_of(int node) {
  const auto index = static_cast<std::uint32_t>(node);
  const int skin = model_.nodes[index].skin;
  Carrier carrier{index, motion_.hierarchy.nodes[index].world, {}, moves_[index]};
  if (skin >= 0) {
    if (!skins_.contains(skin)) skins_.emplace(skin, add_skin(skin));
    const RestingSkin& resting = skins_.at(skin);
    carrier = {index, resting.transform, resting.joints, resting.moves, resting.index};
  }
  count_mesh(carrier);
  return carrier;
}

bool Deformations::bends(const Carrier& carrier, const tinygltf::Primitive& primitive) const {
  return (morphs_[carrier.node] && !primitive.targets.empty()) || (carrier.skin && carrier.moves);
}

/// By the counts that the file claims, before any of it is read.
void Deformations::count_mesh(const Carrier& carrier) {
  if (!morphs_[carrier.node] && !carrier.skin) return;
  for (const auto& primitive : at(model_.meshes, model_.nodes[carrier.node].mesh).primitives) {
    if (!primitive.attributes.contains("POSITION") || !bends(carrier, primitive)) continue;
    const std::uint64_t count = vertex_count_of(model_, primitive);
    vertices_.add(
        std::max(count, is_faceted(primitive) ? listed_index_count(model_, primitive) : 0));
    weights_.add(primitive.targets.size());
    displacements_.add(count * primitive.targets.size());
  }
}

std::optional<std::uint32_t> Deformations::add(const Carrier& carrier,
                                               const tinygltf::Primitive& primitive) {
  if (!bends(carrier, primitive)) return std::nullopt;

  Deformation bent{.weights = weights_of(carrier.node)};
  bent.shape = shape_of(primitive, carrier.joints.size());
  const auto [entry, is_new] =
      added_.try_emplace({carrier.node, bent.shape}, size_of(motion_.deformations));
  if (!is_new) return entry->second;

  const Shape& shape = motion_.shapes[bent.shape];
  joints_.add(shape.reach.boxes() - primitive.targets.size());
  if (carrier.skin)
    bent.joints = {motion_.skins[*carrier.skin].first_joint, size_of(carrier.joints)};
  bent.first_vertex = motion_.deformed_vertex_count;
  motion_.deformed_vertex_count += shape.vertices.count;
  motion_.deformations.push_back(bent);
  return entry->second;
}

Deformations::RestingSkin Deformations::add_skin(int skin) {
  const tinygltf::Skin& source = at(model_.skins, skin);
  const std::size_t count = source.joints.size();
  if (count == 0) refuse("skins[{}] has no joints", skin);
  const bool has_binds = source.inverseBindMatrices >= 0;
  const std::size_t binds =
      has_binds ? at(model_.accessors, source.inverseBindMatrices).count : count;
  if (binds < count)
    refuse("skins[{}] has {} joints but {} inverseBindMatrices", skin, count, binds);
  joints_.add(binds);

  Skin added{{source.joints.begin(), source.joints.end()}, {}, motion_.joint_count};
  if (has_binds) {
    added.inverse_binds = read_matrices(model_, source.inverseBindMatrices, "inverseBindMatrices");
  }
  added.inverse_binds.resize(count, glm::mat4(1));
  RestingSkin resting{.index = size_of(motion_.skins),
                      .joints = std::vector<glm::mat4>(count),
                      .moves = std::ranges::any_of(
                          added.joints, [&](std::uint32_t node) -> bool { return moves_[node]; })};
  resting.transform = motion_.hierarchy.pose_skin(added, resting.joints);
  motion_.joint_count += size_of(added.joints);
  motion_.skins.push_back(std::move(added));
  return resting;
}

/// The node's own, or else its mesh's, or else zeros.
Range Deformations::weights_of(std::uint32_t node) {
  Range& range = motion_.hierarchy.nodes[node].weights;
  if (range.count != 0) return range;
  const tinygltf::Node& source = model_.nodes[node];
  const std::size_t count = target_count_of(model_, source);
  const std::span<const double> given = morph_weights_of(model_, source);
  weights_.add(count);
  range = {size_of(motion_.weights), static_cast<std::uint32_t>(count)};
  for (std::size_t i = 0; i < count; ++i) {
    motion_.weights.push_back(i < given.size() ? static_cast<float>(given[i]) : 0);
  }
  return range;
}

std::uint32_t Deformations::shape_of(const tinygltf::Primitive& primitive,
                                     std::size_t joint_count) {
  const bool faceted = is_faceted(primitive);
  const UvSources uvs = uv_sources_of(model_, primitive.material);
  const auto [entry, is_new] =
      shapes_.try_emplace({primitive.attributes, primitive.targets, uvs, joint_count,
                           faceted ? primitive.indices : -1, faceted ? primitive.mode : -1},
                          size_of(motion_.shapes));
  if (!is_new) return entry->second;

  const std::uint32_t first = size_of(motion_.vertices);
  read_shape(model_, primitive, joint_count, uvs, motion_);
  Reach reach(std::span(motion_.vertices).subspan(first), motion_.influences, motion_.displacements,
              primitive.targets.size());
  if (faceted) unroll(motion_.vertices, first, list_indices(model_, primitive));
  motion_.shapes.push_back({{first, size_of(motion_.vertices) - first}, faceted, std::move(reach)});
  return entry->second;
}

}  // namespace ferry::tool::scene::gltf
