#include "scene/draw_list.hpp"

#include <algorithm>

#include <glm/geometric.hpp>

namespace ferry::tool::scene {
namespace {

/// The members stand in the order by which draws are sorted.
struct Draw {
  bool blended;
  float nearness;  // zero unless blended
  PipelineState state;
  bool deformed;
  std::uint32_t material;
  std::uint32_t primitive;
  std::uint32_t object;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads a defaulted comparison
  auto operator<=>(const Draw&) const = default;
};

Draw draw_of(const Pose& pose, const Camera& camera, std::uint32_t index) {
  const Scene& scene = pose.scene();
  const Object& object = pose.objects()[index];
  const Material& material = scene.materials[object.material];
  const Primitive& primitive = scene.primitives[object.primitive];
  const bool blended = material.alpha_mode == AlphaMode::blend;
  const glm::vec3 centre = object.transform * glm::vec4(pose.own_bounds(object).centre(), 1);
  return {.blended = blended,
          .nearness = blended ? glm::dot(camera.eye - centre, camera.forward) : 0,
          .state = {blended, primitive.topology, material.double_sided, object.mirrored()},
          .deformed = object.deformation.has_value(),
          .material = object.material,
          .primitive = object.primitive,
          .object = index};
}

}  // namespace

std::vector<DrawRun> draw_list(const Pose& pose, const Camera& camera) {
  std::vector<Draw> draws;
  draws.reserve(pose.objects().size());
  for (std::uint32_t i = 0; i < pose.objects().size(); ++i) {
    if (!pose.is_hidden(i)) draws.push_back(draw_of(pose, camera, i));
  }
  std::sort(draws.begin(), draws.end());

  std::vector<DrawRun> runs;
  for (const Draw& draw : draws) {
    if (runs.empty() || runs.back().state != draw.state || runs.back().deformed != draw.deformed ||
        runs.back().material != draw.material) {
      runs.push_back({.state = draw.state, .deformed = draw.deformed, .material = draw.material});
    }
    runs.back().objects.push_back(draw.object);
  }
  return runs;
}

}  // namespace ferry::tool::scene
