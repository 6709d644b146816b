#include "bench/workload.hpp"

#include <glm/ext/matrix_transform.hpp>

#include <cmath>
#include <numbers>
#include <stdexcept>

namespace ferry::tool::bench {
namespace {

/// Adds a prism within 1 of the origin, whose top is `taper` times as wide as its base.
/// Four sides and no taper make a cube.
void add_prism(Workload& workload, std::uint32_t sides, float taper) {
  auto& indices = workload.indices;
  const auto first_index = static_cast<std::uint32_t>(indices.size());
  const auto first_vertex = static_cast<std::int32_t>(workload.vertices.size());
  const float half_height = std::sqrt(1.F / 3);
  const float radius = std::sqrt(2.F / 3);
  for (std::uint32_t side = 0; side < sides; ++side) {
    const float angle =
        2 * std::numbers::pi_v<float> * static_cast<float>(side) / static_cast<float>(sides);
    const float x = radius * std::cos(angle);
    const float z = -radius * std::sin(angle);
    workload.vertices.push_back({{x, -half_height, z}, 0.45F + 0.25F * x});
    workload.vertices.push_back({{x * taper, half_height, z * taper}, 0.85F + 0.15F * x});

    const std::uint32_t base = 2 * side;
    const std::uint32_t next = 2 * ((side + 1) % sides);
    indices.insert(indices.end(), {base, next, next + 1, base, next + 1, base + 1});
    if (base != 0 && next != 0)
      indices.insert(indices.end(), {0, next, base, 1, base + 1, next + 1});
  }
  const auto index_count = static_cast<std::uint32_t>(indices.size()) - first_index;
  workload.meshes.push_back({index_count, first_index, first_vertex});
}

void add_meshes(Workload& workload) {
  const std::string& name = workload.name;
  if (name == "objects" || name == "materials") {
    add_prism(workload, 4, 1);
  } else if (name == "meshes") {
    for (std::uint32_t mesh = 0; mesh < 64; ++mesh) {
      const std::uint32_t step = mesh / 4;
      add_prism(workload, 3 + mesh % 4, 1 - static_cast<float>(step) / 18);
    }
  } else {
    const std::string fault = name == "sparse" ? "the workload 'sparse' is not built yet"
                                               : "there is no workload '" + name + "'";
    throw std::runtime_error(fault + "; use objects, meshes or materials");
  }
}

/// From 0 to 1, and far from its value at the indices just before when `step` is irrational.
float scatter(std::int64_t index, double step) {
  return static_cast<float>(std::fmod(static_cast<double>(index) * step, 1));
}

}  // namespace

Grid::Grid(std::uint32_t cells) : side_(static_cast<std::uint32_t>(std::ceil(std::sqrt(cells)))) {}

glm::mat4 Grid::place(std::uint32_t cell) const {
  const float radius = 1 / static_cast<float>(side_);
  const glm::vec2 corner(cell % side_, cell / side_);
  const glm::vec2 centre = (2.F * corner + 1.F) * radius - 1.F;
  const glm::mat4 moved = glm::translate(glm::mat4(1), {centre.x, -centre.y, 0});
  return glm::rotate(glm::scale(moved, glm::vec3(radius)), 0.5F, {1, 0, 0});
}

glm::vec4 color_of(std::uint32_t index) {
  const glm::vec3 hue(scatter(index, 0.8191725), scatter(index, 0.6710436),
                      scatter(index, 0.5497005));
  return {0.3F + 0.7F * hue, 1};
}

Workload generate_workload(const std::string& name, std::uint32_t count) {
  Workload workload{.name = name, .closed = true};
  add_meshes(workload);
  if (name == "materials") workload.materials = generate_materials(count);
  const Grid grid(count);
  for (std::uint32_t index = 0; index < count; ++index) {
    const float turn = 6 * scatter(index, std::numbers::sqrt2);
    workload.at_rest.push_back({glm::rotate(grid.place(index), turn, {0, 1, 0}), color_of(index)});
    workload.mesh_of.push_back(static_cast<std::uint32_t>(index % workload.meshes.size()));
  }
  return workload;
}

Camera animate(const Workload& workload, std::int64_t number, std::span<Object> objects) {
  const float phase = scatter(number, std::numbers::phi);
  const glm::mat4 sway = glm::rotate(glm::mat4(1), 0.2F * phase, {0, 1, 0});
  const float glow = 1 - 0.25F * phase;
  for (std::size_t index = 0; index < objects.size(); ++index) {
    const Object& rest = workload.at_rest[index];
    objects[index] = {rest.model * sway, rest.color * glm::vec4(glm::vec3(glow), 1)};
  }
  // Looks down -z without perspective, with y up and z from 2 to -2 as depths 0 to 1.
  const float zoom = 1 - 0.02F * phase;
  return {glm::scale(glm::translate(glm::mat4(1), {0, 0, 0.5F}), {zoom, -zoom, -0.25F})};
}

}  // namespace ferry::tool::bench
