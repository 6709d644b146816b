// The order in which a scene's objects are drawn.
#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "scene/camera.hpp"
#include "scene/scene.hpp"

namespace ferry::tool::scene {

/// Which faces are drawn and how: all that a pipeline fixes and that differs between objects.
struct PipelineState {
  bool blended = false;
  Topology topology = Topology::triangles;
  bool double_sided = false;
  bool mirrored = false;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads a defaulted comparison
  auto operator<=>(const PipelineState&) const = default;
};

/// Objects that are drawn one after another with one pipeline and one material.
struct DrawRun {
  PipelineState state;
  bool deformed = false;  ///< Whether their vertices are those of Motion::deformations.
  std::uint32_t material = 0;
  std::vector<std::uint32_t> objects;  ///< Indices into Scene::objects.
};

/// Every object that is not hidden, once. Opaque and masked ones come first, grouped by state,
/// material and primitive, so that their draws can merge. Blended ones follow, from back to front.
[[nodiscard]] std::vector<DrawRun> draw_list(const Pose& pose, const Camera& camera);

}  // namespace ferry::tool::scene
