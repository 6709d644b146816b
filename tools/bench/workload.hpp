// What is drawn. Every row gets the same.
#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bench/catalog.hpp"
#include "bench/library.hpp"

namespace ferry::tool::bench {

/// The data of one draw. It has the same layout in std140 and std430, so a baseline can memcpy it.
struct Object {
  glm::mat4 model;
  glm::vec4 color;
};
static_assert(sizeof(Object) == 80);

/// The value of one dispatch: an object, and where to store it.
struct Job {
  glm::mat4 model;
  glm::vec3 color;
  std::uint32_t index;
};
static_assert(sizeof(Job) == sizeof(Object));

struct Camera {
  glm::mat4 view_projection;
};

struct Vertex {
  glm::vec3 position;
  float brightness;
};

/// A range of the workload's index buffer.
struct Mesh {
  std::uint32_t index_count;
  std::uint32_t first_index;
  std::int32_t vertex_offset;
};

/// An object's range of the frame's joint matrices. It has the layout of a uvec2.
struct Skeleton {
  std::uint32_t first;
  std::uint32_t count;
};
inline constexpr std::uint32_t least_joints = 8;
inline constexpr std::uint32_t most_joints = 64;
/// How many different counts of joints there are.
inline constexpr std::uint32_t joint_counts = most_joints - least_joints + 1;

struct Workload {
  std::string name;
  Kind kind = Kind::objects;
  /// One for all meshes, or one for each.
  std::vector<std::vector<Vertex>> vertex_buffers;
  std::vector<std::uint32_t> indices;
  std::vector<Mesh> meshes;
  /// For each object, in drawing order: its index into `meshes`, and its data before animation.
  std::vector<std::uint32_t> mesh_of;
  std::vector<Object> at_rest;
  /// For Kind::materials: one for each object.
  std::vector<Material> materials;
  /// For Kind::lit and Kind::textured: the materials, and each object's index into them.
  MaterialLibrary library;
  std::vector<std::uint32_t> material_of;
  /// For Kind::textured: how many pipelines there are, and each object's, which its material chose.
  std::uint32_t pipelines = 1;
  std::vector<std::uint32_t> pipeline_of;
  /// Whether all objects of one material have the same mesh.
  bool mesh_per_material = false;
  /// For Kind::skinned: one for each object. Each range follows the one before it.
  std::vector<Skeleton> skeletons;
  /// For Kind::lit: how many passes draw all objects into a shadow map, before the colour pass.
  std::uint32_t shadow_passes = 0;
  /// Whether ferry's family has a further program, which reads a texture that no material has.
  bool spare_program = false;
  /// Whether each object is drawn in a secondary command buffer of its own.
  bool secondaries = false;
  /// How many the materials of any kind share.
  std::uint32_t textures = 0;
  /// Whether each object is drawn over those before it, so that no fragment goes unshaded.
  bool layered = false;
  /// Whether every mesh is closed and wound counter-clockwise, so that back faces can be culled.
  bool closed = false;
  /// What the reader of the results should know about how it was made.
  std::vector<std::string> notes;

  [[nodiscard]] std::uint32_t count() const { return static_cast<std::uint32_t>(at_rest.size()); }
  [[nodiscard]] std::uint32_t passes() const { return shadow_passes + 1; }
  [[nodiscard]] std::size_t joints() const {
    return skeletons.empty() ? 0 : skeletons.back().first + skeletons.back().count;
  }
  [[nodiscard]] bool buffer_per_mesh() const { return vertex_buffers.size() > 1; }
  /// Whether the pipeline or the vertex buffer changes between objects.
  [[nodiscard]] bool switches() const { return pipelines > 1 || buffer_per_mesh(); }
};

/// In Kind::sparse, one object in this many changes in each frame.
inline constexpr std::uint32_t change_period = 100;
constexpr std::uint32_t changes_per_frame(std::uint32_t objects) {
  return (objects + change_period - 1) / change_period;
}

/// A square grid over the view, which spans -1 to 1 on each axis.
class Grid {
 public:
  explicit Grid(std::uint32_t cells, float size = 1);
  /// Tilts whatever is within 1 of the origin towards the viewer, and makes it `size` cells wide.
  [[nodiscard]] glm::mat4 place(std::uint32_t cell) const;

 private:
  std::uint32_t side_;
  float size_;
};

/// `count` solids, none of which hides all of another, so that each one's data shows in the
/// picture. Throws if the catalog lacks `name`.
Workload generate_workload(const std::string& name, std::uint32_t count);

/// Sorts the objects by pipeline, then material, then mesh. Each keeps its place in the picture.
void sort_objects(Workload& workload);

/// The triangles of a glTF file in its own drawing order, repeated or cut to `count` draws.
/// Throws if the file is bad or has no triangles.
Workload load_workload(const std::filesystem::path& file, std::optional<std::uint32_t> count);

/// A colour that differs from those of nearby indices.
glm::vec4 color_of(std::uint32_t index);

/// The 2x2 RGBA texels of a texture: a chequer of two colours that no other index has.
std::array<std::uint32_t, 4> chequer_of(std::uint32_t index);

/// From 0 to 1, and far from its value at the indices just before when `step` is irrational.
float scatter(std::int64_t index, double step);

}  // namespace ferry::tool::bench
