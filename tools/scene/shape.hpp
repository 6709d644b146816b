// Geometry before morph targets and a skin bend it.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "scene/geometry.hpp"

namespace ferry::tool::scene {

struct Range {
  std::uint32_t first = 0;
  std::uint32_t count = 0;

  /// That part of a vector.
  [[nodiscard]] auto of(auto& all) const { return std::span(all).subspan(first, count); }
};

struct Influence {
  std::uint32_t joint = 0;  ///< Within the skin.
  float weight = 0;
};

/// The parts of a vertex that a morph target can move.
enum class Morphed : std::uint8_t { position, normal, tangent, uv0, uv1, rgb, alpha };

/// What one morph target adds to one part of one vertex.
struct Displacement {
  glm::vec3 by{0};
  std::uint32_t target_and_part = 0;  ///< In one word, so that the whole takes 16 bytes.

  static Displacement of(std::uint32_t target, Morphed part, const glm::vec3& by) {
    return {by, target * 8 + static_cast<std::uint32_t>(part)};
  }
  [[nodiscard]] std::uint32_t target() const { return target_and_part / 8; }
  [[nodiscard]] Morphed part() const { return static_cast<Morphed>(target_and_part % 8); }
};

struct ShapeVertex {
  Vertex rest;
  Range influences;     ///< Of Motion::influences. Their weights add up to 1; none without a skin.
  Range displacements;  ///< Of Motion::displacements.
};

/// Says how far a shape reaches however it is bent, without visiting its vertices.
class Reach {
 public:
  Reach(std::span<const ShapeVertex> vertices, std::span<const Influence> influences,
        std::span<const Displacement> displacements, std::size_t target_count);

  /// They hold every vertex, and may be somewhat larger. `joints` is empty without a skin.
  [[nodiscard]] Bounds bounds(std::span<const float> weights,
                              std::span<const glm::mat4> joints) const;
  /// How many boxes bounds() visits.
  [[nodiscard]] std::size_t boxes() const { return targets_.size() + joints_.size(); }

 private:
  struct Target {
    Bounds moves;    // around its displacements
    Bounds outcome;  // around the vertices, with this target alone at full weight
  };

  Bounds rest_;
  std::vector<Target> targets_;
  std::vector<std::pair<std::uint32_t, Bounds>> joints_;  // around the vertices that each pulls
};

struct Shape {
  Range vertices;        ///< Of Motion::vertices.
  bool faceted = false;  ///< Each three vertices are a triangle, and get its normal.
  Reach reach;
};

}  // namespace ferry::tool::scene
