// How the task and mesh stages of a merged draw learn its index, and hand that on.
#pragma once

#include "spirv/draw_index.hpp"

namespace ferry::spirv {

/// Why the block at `slot`, once it is push constants, can't take the first draw's index as one
/// more member. It follows the words "the mesh stage".
[[nodiscard]] std::optional<std::string> base_obstacle(const Shader& shader, Slot slot);

/// Why a program with a mesh stage can't get the index to the `readers` of the block at `slot`.
[[nodiscard]] std::optional<std::string> mesh_index_obstacle(std::span<const Shader> stages,
                                                             Slot slot, StageMask readers);

/// The way that the index takes through one program.
struct MeshIndexPath {
  /// Of the first draw's index, in the push constants.
  std::uint32_t base_offset = 0;
  /// The block that is in the push constants too, once all blocks have moved.
  std::optional<Slot> pushed = {};
  /// Whether the mesh stage needs the index, for itself or for the fragment stage.
  bool reaches_mesh = false;
  /// Where the fragment stage takes it, if it does.
  std::optional<std::uint32_t> location = {};
};

/// Has `index` hold the draw's index in `shader`, which is a task or a mesh shader among `stages`,
/// and sends it to the next stage. Requires that there is no obstacle.
///
/// The first stage adds the draw index to a push constant. A task stage puts the sum in front of
/// its payload, since the mesh stage behind it has no draw index. The mesh stage writes it to a
/// flat output of every vertex, so that the fragment stage is the same as behind a vertex stage.
void pass_mesh_index(std::span<const Shader> stages, const Shader& shader,
                     const MeshIndexPath& path, DrawIndex& index, StageEditor& editor);

}  // namespace ferry::spirv
