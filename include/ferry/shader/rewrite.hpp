// Rewrites SPIR-V so that a plain uniform block arrives on the push or the batch route.
// Every function takes all the stages of one pipeline, in any order.
#pragma once

#include <ferry/error.hpp>
#include <ferry/shader/record_layout.hpp>
#include <ferry/shader/shader.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace ferry {

/// Why the block at `slot` can't become push constants with the same picture, or nothing if it can
/// (or if no stage declares it). Its size is the planner's concern.
[[nodiscard]] std::optional<std::string> push_obstacle(std::span<const Shader> stages, Slot slot);

/// Why the block at `slot` can't move into a per-draw record with the same picture, or nothing if
/// it can. Even a block that no stage reads has an obstacle where merging draws would change the
/// picture, as when a stage has subgroup operations. Of storage blocks, those can move that are
/// read-only and end in a runtime array. `varying_locations` is how many
/// locations the device has between the vertex and the fragment stage, beside two for built-ins.
/// A uniform block's 8- or 16-bit members need the device's features for storage buffers too, which
/// is the caller's concern.
/// `marks_nonuniform` is as in Rewrite.
[[nodiscard]] std::optional<std::string> batch_obstacle(std::span<const Shader> stages, Slot slot,
                                                        std::uint32_t varying_locations,
                                                        bool marks_nonuniform = false);

/// The same for the texture or sampler at `slot`, and a material table's TextureArray. That needs
/// the device's descriptor indexing, which is the caller's concern.
[[nodiscard]] std::optional<std::string> bindless_obstacle(std::span<const Shader> stages,
                                                           Slot slot,
                                                           std::uint32_t varying_locations);

/// Whether the vertex stage reads the instance index or the base instance, so that its records need
/// an InstanceStart.
[[nodiscard]] bool reads_instances(std::span<const Shader> stages);

/// Whether `shader` is a fragment shader that may take a derivative, or choose a mip level or a
/// sample, from a value of the block at `slot`. On some drivers that is one more obstacle to the
/// batch route.
[[nodiscard]] bool feeds_derivative(const Shader& shader, Slot slot);

/// One of a shader's blocks, as Shader::resources() has it but for its offsets, strides and order
/// of matrices.
struct PlacedBlock {
  Slot slot;
  ShaderType placed;
};

/// The shader that reads the members of `blocks` from those places. Fails with unsupported if a
/// struct that must change is also part of a block that must not.
Result<Shader> move_members(const Shader& shader, std::span<const PlacedBlock> blocks);

/// The least Rewrite::first_draw_offset beside a block that is in the push constants.
[[nodiscard]] std::uint32_t first_draw_offset_after(const ShaderType& pushed);

/// The blocks to move.
struct Rewrite {
  /// Becomes the push constant block, with its offsets unchanged.
  std::optional<Slot> push;
  /// Its fields are read from the record that the instance index selects. Here and in a material's
  /// row, an index past either end of an array, a matrix or a vector reads the last element.
  /// The draw index becomes 0, as it is in a draw that has not merged.
  std::optional<RecordLayout> record;
  std::uint32_t varying_locations = 16;
  /// With one, the instance index selects a link to the record, and to a row of this table.
  std::optional<MaterialTableLayout> materials = {};
  /// Has the vertex stage send the index even to a fragment stage that has no use for it, so that
  /// its words are the same beside any other.
  bool always_sends_index = false;
  /// Whether the device has shaderSampledImageArrayNonUniformIndexing, so that a texture which a
  /// moved block picks from an array can be marked nonuniform. A TextureArray implies it.
  bool marks_nonuniform = false;
  /// Task and mesh shaders have no instance index. In its place, the first of them adds the draw
  /// index to the push constant at this offset, which by default is the least that is free.
  std::optional<std::uint32_t> first_draw_offset = {};
  /// Whether the fragment stage may declare the records and the rows a second time, at the same
  /// slots, as 16-byte vectors. Small members that share a vector then take one load. Leave it off
  /// for MoltenVK, which has been reported to mistranslate such aliases.
  bool loads_vectors = false;

  /// The blocks and textures that the instance index is to select.
  [[nodiscard]] std::vector<Slot> instanced() const;
};

/// One module for each stage, in the order given; those that need no change are copied. No result
/// declares a moved block at its old slot, but for its runtime array. The records and the push
/// block are declared only in stages that read them. A changed module keeps only its stage's entry
/// point. Fails with route_unavailable when a block has an obstacle, and with invalid_argument when
/// the record's fields or slots don't suit these stages.
Result<std::vector<std::vector<std::uint32_t>>> rewrite(std::span<const Shader> stages,
                                                        const Rewrite& moves);

}  // namespace ferry
