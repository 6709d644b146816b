#include "bench/workload.hpp"

#include <fmt/core.h>
#include <glm/ext/matrix_transform.hpp>
#include <glm/packing.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>
#include <stdexcept>
#include <tuple>

namespace ferry::tool::bench {
namespace {

/// How many textures the materials of Kind::textured share.
constexpr std::uint32_t most_plain_textures = 256;

/// Adds to the last vertex buffer a prism within 1 of the origin, whose top is `taper` times as
/// wide as its base. Four sides and no taper make a cube.
void add_prism(Workload& workload, std::uint32_t sides, float taper) {
  auto& indices = workload.indices;
  auto& vertices = workload.vertex_buffers.back();
  const auto first_index = static_cast<std::uint32_t>(indices.size());
  const auto first_vertex = static_cast<std::int32_t>(vertices.size());
  const float half_height = std::sqrt(1.F / 3);
  const float radius = std::sqrt(2.F / 3);
  for (std::uint32_t side = 0; side < sides; ++side) {
    const float angle =
        2 * std::numbers::pi_v<float> * static_cast<float>(side) / static_cast<float>(sides);
    const float x = radius * std::cos(angle);
    const float z = -radius * std::sin(angle);
    vertices.push_back({{x, -half_height, z}, 0.45F + 0.25F * x});
    vertices.push_back({{x * taper, half_height, z * taper}, 0.85F + 0.15F * x});

    const std::uint32_t base = 2 * side;
    const std::uint32_t next = 2 * ((side + 1) % sides);
    indices.insert(indices.end(), {base, next, next + 1, base, next + 1, base + 1});
    if (base != 0 && next != 0)
      indices.insert(indices.end(), {0, next, base, 1, base + 1, next + 1});
  }
  const auto index_count = static_cast<std::uint32_t>(indices.size()) - first_index;
  workload.meshes.push_back({index_count, first_index, first_vertex});
}

void add_meshes(Workload& workload, const WorkloadSpec& spec) {
  workload.vertex_buffers.emplace_back();
  if (spec.meshes == 1) return add_prism(workload, 4, 1);
  const std::uint32_t steps = spec.meshes / 4 + 2;
  for (std::uint32_t mesh = 0; mesh < spec.meshes; ++mesh) {
    if (spec.buffer_per_mesh && mesh != 0) workload.vertex_buffers.emplace_back();
    const std::uint32_t step = mesh / 4;
    add_prism(workload, 3 + mesh % 4, 1 - static_cast<float>(step) / static_cast<float>(steps));
  }
}

/// Each material is used about as often as any other, and meshes and materials come in no order.
void deal_materials(Workload& workload) {
  for (std::uint32_t index = 0; index < workload.count(); ++index) {
    workload.material_of.push_back(index % workload.library.size());
  }
  std::mt19937 random(0);
  std::shuffle(workload.material_of.begin(), workload.material_of.end(), random);
  std::shuffle(workload.mesh_of.begin(), workload.mesh_of.end(), random);
}

void add_lit_materials(Workload& workload, std::uint32_t objects_per_material) {
  const std::uint32_t count = std::min(
      (workload.count() + objects_per_material - 1) / objects_per_material, most_lit_materials);
  workload.textures = std::min(2 * count, most_lit_textures);
  workload.library = generate_lit_materials(count, workload.textures);
  deal_materials(workload);
}

void add_textured_materials(Workload& workload, const WorkloadSpec& spec) {
  const std::uint32_t count = std::min(workload.count(), spec.materials);
  workload.textures = std::min(count, most_plain_textures);
  workload.library = generate_textured_materials(count, workload.textures);
  deal_materials(workload);
  for (std::uint32_t index = 0; index < workload.count(); ++index) {
    const std::uint32_t material = workload.material_of[index];
    workload.pipeline_of.push_back(material % spec.pipelines);
    if (spec.mesh_per_material) workload.mesh_of[index] = material % spec.meshes;
  }
}

void add_skeletons(Workload& workload) {
  std::mt19937 random(0);
  for (std::uint32_t first = 0; workload.skeletons.size() < workload.count();) {
    const auto count = static_cast<std::uint32_t>(least_joints + random() % joint_counts);
    workload.skeletons.push_back({first, count});
    first += count;
  }
}

}  // namespace

const WorkloadSpec& find_workload(std::string_view name) {
  std::string names;
  for (const WorkloadSpec& spec : catalog) {
    if (spec.name == name) return spec;
    names.append(" ").append(spec.name);
  }
  throw std::runtime_error(
      fmt::format("there is no workload '{}'; the workloads are{}", name, names));
}

void sort_objects(Workload& workload) {
  const auto at = [](const std::vector<std::uint32_t>& all, std::uint32_t index) {
    return all.empty() ? 0 : all[index];
  };
  std::vector<std::uint32_t> order(workload.count());
  std::iota(order.begin(), order.end(), 0U);
  std::ranges::sort(order, {}, [&](std::uint32_t index) {
    return std::tuple(at(workload.pipeline_of, index), at(workload.material_of, index),
                      workload.mesh_of[index], index);
  });
  const auto reorder = [&](auto& all) {
    const auto before = all;
    for (std::size_t index = 0; index < all.size(); ++index) all[index] = before[order[index]];
  };
  reorder(workload.pipeline_of);
  reorder(workload.material_of);
  reorder(workload.mesh_of);
  reorder(workload.at_rest);
}

float scatter(std::int64_t index, double step) {
  return static_cast<float>(std::fmod(static_cast<double>(index) * step, 1));
}

Grid::Grid(std::uint32_t cells, float size)
    : side_(static_cast<std::uint32_t>(std::ceil(std::sqrt(cells)))), size_(size) {}

glm::mat4 Grid::place(std::uint32_t cell) const {
  // What overhangs the outer cells stays in view.
  const float half_cell = 1 / (static_cast<float>(side_) + size_ - 1);
  const glm::vec2 corner(cell % side_, cell / side_);
  const glm::vec2 centre = (2.F * corner + size_) * half_cell - 1.F;
  const glm::mat4 moved = glm::translate(glm::mat4(1), {centre.x, -centre.y, 0});
  return glm::rotate(glm::scale(moved, glm::vec3(size_ * half_cell)), 0.5F, {1, 0, 0});
}

glm::vec4 color_of(std::uint32_t index) {
  const glm::vec3 hue(scatter(index, 0.8191725), scatter(index, 0.6710436),
                      scatter(index, 0.5497005));
  return {0.3F + 0.7F * hue, 1};
}

std::array<std::uint32_t, 4> chequer_of(std::uint32_t index) {
  const std::uint32_t light = glm::packUnorm4x8(color_of(index));
  const std::uint32_t dark = glm::packUnorm4x8(0.5F * color_of(index + texture_count));
  return {light, dark, dark, light};
}

Workload generate_workload(const std::string& name, std::uint32_t count) {
  const WorkloadSpec& spec = find_workload(name);
  Workload workload{.name = name,
                    .kind = spec.kind,
                    .pipelines = spec.pipelines,
                    .mesh_per_material = spec.mesh_per_material,
                    .shadow_passes = spec.shadow_passes,
                    .spare_program = spec.spare_program,
                    .secondaries = spec.secondaries,
                    .layered = spec.size > 1,
                    .closed = true};
  add_meshes(workload, spec);
  const Grid grid(count, spec.size);
  for (std::uint32_t index = 0; index < count; ++index) {
    const float turn = 6 * scatter(index, std::numbers::sqrt2);
    workload.at_rest.push_back({glm::rotate(grid.place(index), turn, {0, 1, 0}), color_of(index)});
    workload.mesh_of.push_back(static_cast<std::uint32_t>(index % workload.meshes.size()));
  }
  if (spec.kind == Kind::lit) add_lit_materials(workload, spec.objects_per_material);
  if (spec.kind == Kind::textured) add_textured_materials(workload, spec);
  if (spec.kind == Kind::skinned) add_skeletons(workload);
  if (spec.kind == Kind::materials) {
    workload.materials = generate_materials(count);
    workload.textures = texture_count;
  }
  return workload;
}

}  // namespace ferry::tool::bench
