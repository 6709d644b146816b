#include "scene/shape.hpp"

#include <map>

#include <glm/common.hpp>

namespace ferry::tool::scene {
namespace {

/// Around every sum of a point in `a` and `weight` times a point in `b`.
Bounds plus(const Bounds& a, float weight, const Bounds& b) {
  return {a.low + weight * (weight < 0 ? b.high : b.low),
          a.high + weight * (weight < 0 ? b.low : b.high)};
}

/// Of boxes that overlap but for rounding.
Bounds overlap(const Bounds& a, const Bounds& b) {
  const glm::vec3 low = glm::max(a.low, b.low);
  return {low, glm::max(low, glm::min(a.high, b.high))};
}

}  // namespace

Reach::Reach(std::span<const ShapeVertex> vertices, std::span<const Influence> influences,
             std::span<const Displacement> displacements, std::size_t target_count)
    : targets_(target_count) {
  std::map<std::uint32_t, Bounds> pulled;
  std::vector<glm::vec3> moves;
  for (const ShapeVertex& vertex : vertices) {
    const glm::vec3& position = vertex.rest.position;
    rest_.include(position);
    for (const Influence& influence : vertex.influences.of(influences)) {
      pulled[influence.joint].include(position);
    }
    moves.assign(target_count, glm::vec3(0));
    for (const Displacement& displacement : vertex.displacements.of(displacements)) {
      if (displacement.part() == Morphed::position) moves[displacement.target()] = displacement.by;
    }
    for (std::size_t i = 0; i < target_count; ++i) {
      targets_[i].moves.include(moves[i]);
      targets_[i].outcome.include(position + moves[i]);
    }
  }
  joints_.assign(pulled.begin(), pulled.end());
}

Bounds Reach::bounds(std::span<const float> weights, std::span<const glm::mat4> joints) const {
  // A morphed vertex is its rest plus moves, and also a blend of its rest and the outcomes. Each
  // gives bounds: tight ones for many small targets, and for a few large ones.
  Bounds moves{glm::vec3(0), glm::vec3(0)};
  Bounds blend = moves;
  float rest_weight = 1;
  for (std::size_t i = 0; i < targets_.size(); ++i) {
    moves = plus(moves, weights[i], targets_[i].moves);
    blend = plus(blend, weights[i], targets_[i].outcome);
    rest_weight -= weights[i];
  }
  blend = plus(blend, rest_weight, rest_);
  if (joints_.empty()) return overlap(plus(rest_, 1, moves), blend);

  // A skinned vertex lies between the places to which each of its joints would take it.
  Bounds skinned;
  for (const auto& [joint, pulled] : joints_) {
    skinned.include(overlap(plus(pulled, 1, moves), blend).transformed(joints[joint]));
  }
  return skinned;
}

}  // namespace ferry::tool::scene
