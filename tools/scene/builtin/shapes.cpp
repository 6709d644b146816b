#include "scene/builtin/shapes.hpp"

#include <cmath>
#include <vector>

#include <glm/geometric.hpp>
#include <glm/gtc/constants.hpp>

namespace ferry::tool::scene::builtin {
namespace {

/// Points as (x, z), counter-clockwise when seen from above.
using Outline = std::vector<glm::vec2>;

/// The outline at one height, scaled.
struct Ring {
  float height;
  glm::vec2 scale;
  float shade = 1;  // a vertex colour, which stands in for ambient occlusion
};

Outline polygon(int sides) {
  Outline outline;
  for (int i = 0; i < sides; ++i) {
    const float angle = glm::two_pi<float>() * static_cast<float>(i) / static_cast<float>(sides);
    outline.emplace_back(std::sin(angle) / 2, std::cos(angle) / 2);
  }
  return outline;
}

Vertex corner(const glm::vec2& point, const Ring& ring, const glm::vec2& uv) {
  return {.position = {point.x * ring.scale.x, ring.height, point.y * ring.scale.y},
          .uv0 = uv,
          .color = {glm::vec3(ring.shade), 1}};
}

/// Joins rings, from the bottom up, with flat faces, and closes the top. Each side face shows a
/// whole texture.
std::uint32_t loft(Scene& scene, const Outline& outline, const std::vector<Ring>& rings) {
  const auto first = static_cast<std::uint32_t>(scene.vertices.size());
  std::vector<std::uint32_t> indices;
  const auto add_face = [&](const std::vector<Vertex>& corners) {
    glm::vec3 area(0);
    for (std::size_t i = 2; i < corners.size(); ++i) {
      area += glm::cross(corners[i - 1].position - corners[0].position,
                         corners[i].position - corners[0].position);
    }
    if (area == glm::vec3(0)) return;
    const auto start = static_cast<std::uint32_t>(scene.vertices.size()) - first;
    for (std::uint32_t i = 0; i < corners.size(); ++i) {
      scene.vertices.push_back(corners[i]);
      scene.vertices.back().normal = glm::normalize(area);
      if (i >= 2) indices.insert(indices.end(), {start, start + i - 1, start + i});
    }
  };

  std::vector<Vertex> top;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const glm::vec2 left = outline[i];
    const glm::vec2 right = outline[(i + 1) % outline.size()];
    for (std::size_t r = 1; r < rings.size(); ++r) {
      add_face({corner(left, rings[r - 1], {0, 1}), corner(right, rings[r - 1], {1, 1}),
                corner(right, rings[r], {1, 0}), corner(left, rings[r], {0, 0})});
    }
    top.push_back(corner(left, rings.back(), {0, 0}));
  }
  add_face(top);
  return scene.add_primitive(Topology::triangles, first, indices);
}

Ring ring(float height, float scale, float shade = 1) { return {height, glm::vec2(scale), shade}; }

}  // namespace

Shapes add_shapes(Scene& scene) {
  const Outline square{{-0.5F, 0.5F}, {0.5F, 0.5F}, {0.5F, -0.5F}, {-0.5F, -0.5F}};
  const Outline ship{{-0.5F, 0.36F},  {-0.44F, 0.5F}, {0.22F, 0.5F},   {0.38F, 0.34F}, {0.5F, 0},
                     {0.38F, -0.34F}, {0.22F, -0.5F}, {-0.44F, -0.5F}, {-0.5F, -0.36F}};
  return {
      .column =
          loft(scene, polygon(6), {ring(-2, 1, 0.4F), ring(-0.04F, 1, 0.85F), ring(0, 0.93F)}),
      .box = loft(scene, square, {ring(0, 1, 0.8F), ring(1, 1)}),
      .roof = loft(scene, square, {ring(0, 1), {1, {0.8F, 0}}}),
      .cylinder = loft(scene, polygon(14), {ring(0, 1), ring(1, 1)}),
      .cone = loft(scene, polygon(14), {ring(0, 1), ring(1, 0)}),
      .fir = loft(scene, polygon(6),
                  {ring(0, 1, 0.6F), ring(0.45F, 0.42F), ring(0.4F, 0.72F, 0.7F), ring(1, 0)}),
      .ball = loft(scene, polygon(7),
                   {ring(0, 0.45F, 0.5F), ring(0.3F, 1, 0.75F), ring(0.7F, 0.95F), ring(1, 0.4F)}),
      .hull = loft(scene, ship, {{0, {0.9F, 0.8F}}, ring(1, 1)}),
      .deck = loft(scene, ship, {ring(0, 1), ring(1, 1)}),
      .sail = loft(scene, {{0, 0}, {0.4F, 0.5F}, {1, 0}}, {ring(0, 1), ring(1, 0)})};
}

}  // namespace ferry::tool::scene::builtin
