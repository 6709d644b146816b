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
  std::uint32_t material;
  std::uint32_t primitive;
  std::uint32_t object;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads a defaulted comparison
  auto operator<=>(const Draw&) const = default;
};

Draw draw_of(const Scene& scene, const Camera& camera, std::uint32_t index) {
  const Object& object = scene.objects[index];
  const Material& material = scene.materials[object.material];
  const Primitive& primitive = scene.primitives[object.primitive];
  const bool blended = material.alpha_mode == AlphaMode::blend;
  const glm::vec3 centre = object.transform * glm::vec4(primitive.bounds.centre(), 1);
  return {.blended = blended,
          .nearness = blended ? glm::dot(camera.eye - centre, camera.forward) : 0,
          .state = {blended, primitive.topology, material.double_sided, object.mirrored()},
          .material = object.material,
          .primitive = object.primitive,
          .object = index};
}

}  // namespace

std::vector<DrawRun> draw_list(const Scene& scene, const Camera& camera) {
  std::vector<Draw> draws;
  draws.reserve(scene.objects.size());
  for (std::uint32_t i = 0; i < scene.objects.size(); ++i) {
    draws.push_back(draw_of(scene, camera, i));
  }
  std::sort(draws.begin(), draws.end());

  std::vector<DrawRun> runs;
  for (const Draw& draw : draws) {
    if (runs.empty() || runs.back().state != draw.state || runs.back().material != draw.material) {
      runs.push_back({.state = draw.state, .material = draw.material});
    }
    runs.back().objects.push_back(draw.object);
  }
  return runs;
}

}  // namespace ferry::tool::scene
