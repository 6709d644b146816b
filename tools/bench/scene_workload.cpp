// Turns a glTF file into a workload: its geometry and order of draws, without its materials.
#include <fmt/core.h>
#include <glm/ext/matrix_transform.hpp>

#include <algorithm>
#include <stdexcept>

#include "bench/workload.hpp"
#include "scene/draw_list.hpp"
#include "scene/gltf.hpp"

namespace ferry::tool::bench {
namespace {

/// The objects that are made of triangles, in the order in which the renderer draws them.
std::vector<scene::Object> triangle_draws(const scene::Scene& source) {
  std::vector<scene::Object> draws;
  for (const scene::DrawRun& run :
       scene::draw_list(scene::Pose(source), scene::frame_scene(source, 1))) {
    if (run.state.topology != scene::Topology::triangles) continue;
    for (const std::uint32_t object : run.objects) draws.push_back(source.objects[object]);
  }
  return draws;
}

void add_geometry(Workload& workload, const scene::Scene& source) {
  const glm::vec3 to_light = glm::normalize(source.lighting.to_sun);
  std::vector<Vertex>& vertices = workload.vertex_buffers.emplace_back();
  for (const scene::Vertex& vertex : source.vertices) {
    vertices.push_back({vertex.position, 0.6F + 0.4F * glm::dot(vertex.normal, to_light)});
  }
  workload.indices = source.indices;
}

/// Brings all of `bounds` within 1 of the origin.
glm::mat4 normalize(const scene::Bounds& bounds) {
  const float radius = glm::length(bounds.size()) / 2;
  const glm::mat4 scaled = glm::scale(glm::mat4(1), glm::vec3(radius > 0 ? 1 / radius : 1));
  return glm::translate(scaled, -bounds.centre());
}

/// Only primitives that are drawn become meshes, so that a scene of one mesh is seen as such.
void add_objects(Workload& workload, const scene::Scene& source,
                 const std::vector<scene::Object>& draws, std::uint32_t count) {
  const auto per_copy = static_cast<std::uint32_t>(draws.size());
  const Grid grid((count + per_copy - 1) / per_copy);
  const glm::mat4 fit = normalize(source.bounds);
  std::vector<std::optional<std::uint32_t>> mesh_of_primitive(source.primitives.size());
  for (std::uint32_t index = 0; index < count; ++index) {
    const scene::Object& draw = draws[index % per_copy];
    std::optional<std::uint32_t>& mesh = mesh_of_primitive[draw.primitive];
    if (!mesh) {
      const scene::Primitive& primitive = source.primitives[draw.primitive];
      mesh = static_cast<std::uint32_t>(workload.meshes.size());
      workload.meshes.push_back({primitive.index_count, primitive.first_index,
                                 static_cast<std::int32_t>(primitive.first_vertex)});
    }
    workload.mesh_of.push_back(*mesh);
    workload.at_rest.push_back(
        {grid.place(index / per_copy) * fit * draw.transform, color_of(index)});
  }
}

}  // namespace

Workload load_workload(const std::filesystem::path& file, std::optional<std::uint32_t> count) {
  const scene::Scene source =
      scene::load_gltf(file, {scene::Selection::no_animation, scene::Selection::no_camera});
  const std::vector<scene::Object> draws = triangle_draws(source);
  if (draws.empty()) {
    throw std::runtime_error(file.string() + ": the scene has no triangles to draw");
  }
  Workload workload{.name = file.filename().string()};
  add_geometry(workload, source);
  add_objects(workload, source, draws, count.value_or(static_cast<std::uint32_t>(draws.size())));
  if (const std::size_t skipped = source.objects.size() - draws.size(); skipped != 0) {
    workload.notes.push_back(
        fmt::format("Objects made of points or lines are not drawn; the scene has {}.", skipped));
  }
  return workload;
}

}  // namespace ferry::tool::bench
