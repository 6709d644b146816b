#pragma once

#include <cstdint>

namespace ferry {

struct InstancedMesh;

/// What one draw draws: a range of the geometry that is bound, or workgroups of a mesh program.
struct Mesh {
  enum class Source : std::uint8_t { indices, vertices, tasks };

  /// `count` indices from `first`, with `vertex_offset` added to each.
  static constexpr Mesh indexed(std::uint32_t count, std::uint32_t first = 0,
                                std::int32_t vertex_offset = 0) {
    return {count, first, vertex_offset, Source::indices};
  }

  /// `count` vertices from `first`, without an index buffer.
  static constexpr Mesh vertices(std::uint32_t count, std::uint32_t first = 0) {
    return {count, first, 0, Source::vertices};
  }

  /// Workgroups of the program's task shader, or of its mesh shader if it has none. A Vulkan
  /// program with a mesh shader draws only these, and without instances; any other mismatch of mesh
  /// and program is invalid_argument too. Counts past the device's limits are limit_exceeded.
  static constexpr Mesh tasks(std::uint32_t x, std::uint32_t y = 1, std::uint32_t z = 1) {
    return {x, y, static_cast<std::int32_t>(z), Source::tasks};
  }

  /// The mesh `instances` times in one draw, which the shader numbers from `first_instance`.
  [[nodiscard]] constexpr InstancedMesh instanced(std::uint32_t instances,
                                                  std::uint32_t first_instance = 0) const;

  friend bool operator==(const Mesh&, const Mesh&) = default;

  std::uint32_t count = 0;
  std::uint32_t first = 0;
  std::int32_t vertex_offset = 0;
  Source source = Source::indices;
};

struct InstancedMesh {
  Mesh mesh;
  std::uint32_t instances = 1;
  std::uint32_t first_instance = 0;
};

constexpr InstancedMesh Mesh::instanced(std::uint32_t instances,
                                        std::uint32_t first_instance) const {
  return {*this, instances, first_instance};
}

/// Whether the draws of a batch must reach the GPU in the order of their calls.
enum class Order : std::uint8_t {
  as_given,
  /// ferry groups them by pipeline, geometry, bindings and mesh, as suits opaque and shadow passes.
  any,
};

/// How many workgroups a dispatch has.
struct Groups {
  std::uint32_t x = 1;
  std::uint32_t y = 1;
  std::uint32_t z = 1;
};

}  // namespace ferry
