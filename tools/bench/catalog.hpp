// The workloads that `ferry bench` can generate.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace ferry::tool::bench {

/// Workloads of one kind have the same shaders and rows.
enum class Kind {
  objects,     ///< An Object for each draw, all new each frame.
  repacked,    ///< The same with a LooseObject.
  sparse,      ///< The objects last, and one in change_period changes each frame.
  materials,   ///< An Object and a Material for each draw; some materials are edited each frame.
  lit,         ///< Objects share LitMaterials, in no order. Each pixel reads both blocks.
  textured,    ///< Objects share TexturedMaterials, and may change pipeline and vertex buffer.
  skinned,     ///< An Object and an array of joint matrices for each draw, all new each frame.
  dispatches,  ///< A dispatch stores each object, and one draw shows them all.
};

/// Whether `ferry bench --matrix` runs a workload.
enum class InMatrix { no, yes, also_sorted };

struct WorkloadSpec {
  std::string_view name;
  Kind kind = Kind::objects;
  /// The default counts.
  std::uint32_t objects_on_gpu = 100'000;
  std::uint32_t objects_on_cpu = 5'000;
  std::uint32_t meshes = 1;
  /// These two are for Kind::lit.
  std::uint32_t objects_per_material = 0;
  std::uint32_t shadow_passes = 0;
  /// These four are for Kind::textured. There are never more materials than objects.
  std::uint32_t materials = 0;
  std::uint32_t pipelines = 1;
  bool buffer_per_mesh = false;
  bool mesh_per_material = false;
  /// See Workload::spare_program and Workload::secondaries.
  bool spare_program = false;
  bool secondaries = false;
  /// An object's width over its cell's. Past 1, each covers part of those before it.
  float size = 1;
  InMatrix in_matrix = InMatrix::yes;
  /// If not 0, nothing is drawn, and by default so many programs are added; see programs.hpp.
  std::uint32_t programs = 0;
};

inline constexpr std::array<WorkloadSpec, 16> catalog{{
    {.name = "objects"},
    {.name = "meshes", .meshes = 64},
    {.name = "repacked", .kind = Kind::repacked},
    {.name = "sparse", .kind = Kind::sparse, .objects_on_gpu = 1'000'000, .objects_on_cpu = 20'000},
    {.name = "materials",
     .kind = Kind::materials,
     .objects_on_gpu = 5'000,
     .in_matrix = InMatrix::no},
    {.name = "mixed", .kind = Kind::lit, .meshes = 64, .objects_per_material = 20},
    {.name = "passes",
     .kind = Kind::lit,
     .meshes = 64,
     .objects_per_material = 20,
     .shadow_passes = 4},
    {.name = "shaded",
     .kind = Kind::lit,
     .objects_on_gpu = 2'000,
     .objects_on_cpu = 200,
     .objects_per_material = 8,
     .size = 2.75F,
     .in_matrix = InMatrix::no},
    {.name = "pipelines",
     .kind = Kind::textured,
     .meshes = 64,
     .materials = 5'000,
     .pipelines = 32},
    {.name = "buffers",
     .kind = Kind::textured,
     .meshes = 64,
     .materials = 5'000,
     .buffer_per_mesh = true},
    {.name = "game",
     .kind = Kind::textured,
     .meshes = 500,
     .materials = 2'000,
     .pipelines = 32,
     .buffer_per_mesh = true,
     .mesh_per_material = true,
     .in_matrix = InMatrix::also_sorted},
    {.name = "partial",
     .kind = Kind::textured,
     .meshes = 64,
     .materials = 5'000,
     .spare_program = true},
    {.name = "skinned", .kind = Kind::skinned, .objects_on_gpu = 10'000, .objects_on_cpu = 2'000},
    {.name = "dispatches", .kind = Kind::dispatches},
    {.name = "secondaries", .objects_on_gpu = 500, .objects_on_cpu = 500, .secondaries = true},
    {.name = "programs",
     .kind = Kind::textured,
     .materials = 1,
     .in_matrix = InMatrix::no,
     .programs = 1'000},
}};

/// Throws, with the names that there are, on any other.
const WorkloadSpec& find_workload(std::string_view name);

}  // namespace ferry::tool::bench
