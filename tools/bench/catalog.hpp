// The workloads that `ferry bench` can generate.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace ferry::tool::bench {

/// Workloads of one kind have the same shaders and rows.
enum class Kind {
  objects,    ///< An Object for each draw, all new each frame.
  repacked,   ///< The same with a LooseObject.
  sparse,     ///< The objects last, and one in change_period changes each frame.
  materials,  ///< An Object and a Material for each draw; some materials are edited each frame.
  lit,        ///< Objects share LitMaterials, in no order. Each pixel reads both blocks.
};

struct WorkloadSpec {
  std::string_view name;
  Kind kind = Kind::objects;
  /// The default counts.
  std::uint32_t objects_on_gpu = 100'000;
  std::uint32_t objects_on_cpu = 5'000;
  std::uint32_t meshes = 1;
  /// For Kind::lit.
  std::uint32_t objects_per_material = 0;
  /// An object's width over its cell's. Past 1, each covers part of those before it.
  float size = 1;
};

inline constexpr std::array<WorkloadSpec, 7> catalog{{
    {.name = "objects"},
    {.name = "meshes", .meshes = 64},
    {.name = "repacked", .kind = Kind::repacked},
    {.name = "sparse", .kind = Kind::sparse, .objects_on_gpu = 1'000'000, .objects_on_cpu = 20'000},
    {.name = "materials", .kind = Kind::materials, .objects_on_gpu = 5'000},
    {.name = "mixed", .kind = Kind::lit, .meshes = 64, .objects_per_material = 20},
    {.name = "shaded",
     .kind = Kind::lit,
     .objects_on_gpu = 2'000,
     .objects_on_cpu = 200,
     .objects_per_material = 8,
     .size = 2.75F},
}};

/// Throws, with the names that there are, on any other.
const WorkloadSpec& find_workload(std::string_view name);

}  // namespace ferry::tool::bench
