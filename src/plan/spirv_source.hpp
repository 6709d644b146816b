// The SPIR-V that a layout is made from, and that of the programs which join it.
#pragma once

#include <ferry/shader/shader.hpp>

#include "plan/program_layout.hpp"

namespace ferry {

/// The stages of one pipeline.
struct SpirvSource {
  /// Fails on a shader that can't be read, and on stages that make no pipeline.
  static Result<SpirvSource> read(DrawnBy drawn_by, std::span<const ShaderCode> stages,
                                  Language if_stripped);

  [[nodiscard]] bool reads(Slot slot) const {
    const Resource* resource = declared.find(slot);
    return resource != nullptr && resource->used_in != 0;
  }

  [[nodiscard]] FirstStage first_stage() const;

  /// The longest length that a shader which reads the descriptor array at `slot` gives it, or 1.
  [[nodiscard]] std::uint32_t fixed_length(Slot slot) const;

  /// Points the members of its blocks at their places in `schema`.
  Result<void> follow(const Schema& schema);

  DrawnBy drawn_by;
  std::vector<Shader> stages = {};
  /// As they were written.
  Interface declared = {};
};

/// What all of a family's programs declare. Fails with stage_conflict.
Result<Interface> merge_programs(std::span<const SpirvSource> programs);

/// Adds what the host declared by name and slot to what the shaders declare, or checks that the two
/// agree.
Result<void> add_declared(Interface& all, std::span<const BlockDeclaration> blocks,
                          std::span<const SlotDeclaration> resources);

/// Gives their lengths to the descriptor arrays of unknown length, and to the `declared` resources
/// without a count. Fails on two lengths for one array and, unless `is_reload`, on one for no
/// array.
Result<void> give_lengths(Interface& all, std::span<const ArrayLength> lengths,
                          std::span<const SlotDeclaration> declared, bool is_reload);

/// Whether it is a vertex shader that reads an input which is not built in.
bool reads_attributes(const Shader& shader);

/// Fails unless `layout`, which was not made from it, has a resource that can be `read`.
Result<void> check_belongs(const ProgramLayout& layout, const Resource& read);

/// Whether a shader's `view` of one of the host's buffers has its members where `own` does.
bool is_same_view(const Resource& own, const Resource& view);

}  // namespace ferry
