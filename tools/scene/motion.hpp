// All of a scene that changes with time. A Pose plays it.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "scene/hierarchy.hpp"
#include "scene/shape.hpp"
#include "scene/track.hpp"

namespace ferry::tool::scene {

/// An object that the animation moves or bends.
struct Mover {
  std::uint32_t object = 0;
  std::uint32_t node = 0;
  std::optional<std::uint32_t> skin;  ///< A skinned mesh follows its joints, and not its node.
  glm::dmat4 instance{1};

  /// `carrier` is the transform of its skin, or else of its node.
  [[nodiscard]] glm::dmat4 transform(const glm::dmat4& carrier) const {
    return skin ? instance * carrier : carrier * instance;
  }
};

/// A shape as one node bends it. The renderer works out its vertices.
struct Deformation {
  std::uint32_t shape = 0;
  Range weights;                   ///< Of Motion::weights.
  Range joints;                    ///< Among the joints of all skins.
  std::uint32_t first_vertex = 0;  ///< Among the vertices of all deformations.
};

struct Motion {
  double duration = 0;  ///< In seconds, up to the last key; zero if nothing moves.
  std::vector<Track> tracks;

  Hierarchy hierarchy;                      ///< At rest.
  std::vector<std::uint32_t> moving_nodes;  ///< Parents come before their children.
  glm::dvec3 origin{0};                     ///< The scene's, in the hierarchy's world.
  std::vector<Mover> movers;                ///< In the order of their objects.
  Bounds still_bounds;                      ///< Around all other objects.

  std::vector<Skin> skins;
  std::uint32_t joint_count = 0;
  std::vector<float> weights;  ///< Of morph targets, at rest.
  std::vector<Deformation> deformations;
  std::uint32_t deformed_vertex_count = 0;

  std::vector<Shape> shapes;
  std::vector<ShapeVertex> vertices;
  std::vector<Influence> influences;
  std::vector<Displacement> displacements;
};

}  // namespace ferry::tool::scene
